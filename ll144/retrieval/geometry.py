"""Runs the diagnostics on the embeddings themselves: anisotropy, associations and twin drift."""

from pathlib import Path

from ll144.results.retrieval import Association, Geometry
from ll144.retrieval.anisotropy import anisotropy
from ll144.retrieval.associations import associations, load_word_lists, stored_words
from ll144.retrieval.embedded import EmbeddedPool
from ll144.retrieval.encoder import Encoder
from ll144.retrieval.input_tracker import InputTracker
from ll144.retrieval.people import Floats
from ll144.retrieval.request import RetrievalRequest
from ll144.retrieval.twins import (
    FEWEST_RESUMES,
    Twins,
    TwinTexts,
    drifts,
    embedded_twins,
    projection,
    stored_twins,
)
from ll144.retrieval.vector_files import open_vectors


def geometry(
    tracker: InputTracker,
    request: RetrievalRequest,
    pool: EmbeddedPool,
    encoder: Encoder | None,
    kit: TwinTexts | None,
) -> tuple[Geometry, Floats | None]:
    """The diagnostics' results, and the directions that the projection what-if removes, if any."""
    thresholds, twins = request.thresholds, _twins(tracker, request, pool, encoder, kit)
    found = projection(twins, thresholds.twin_variance) if twins else None
    if twins and not found:
        tracker.warn("no_projection", count=FEWEST_RESUMES)
    model = request.model or ""
    result = Geometry(
        dimensions=pool.candidates.dimensions,
        model=Path(model).resolve().name if model and Path(model).exists() else model,
        anisotropy=anisotropy(pool, thresholds.anisotropy),
        associations=_associations(tracker, request, pool, encoder),
        drift=tuple(drifts(twins, thresholds.drift)) if twins else (),
        projection=found[0] if found else None,
    )
    return result, found[1] if found else None


def _twins(
    tracker: InputTracker,
    request: RetrievalRequest,
    pool: EmbeddedPool,
    encoder: Encoder | None,
    kit: TwinTexts | None,
) -> Twins | None:
    if kit and encoder:
        tracker.record_file(kit.file)
        pool.candidates.require_same_dimensions(encoder.documents([kit.pairs[0].first]))
        texts = {text for pair in kit.pairs for text in (pair.first, pair.second)}
        if count := encoder.count_truncated(list(texts)):
            tracker.warn("cut_twins", count=count, limit=encoder.limit)
        twins = embedded_twins(kit.pairs, encoder)
    elif request.twins:
        stored = open_vectors(request.twins, request.config.input.categories)
        tracker.record_file(stored.file)
        twins = stored_twins(stored, pool.candidates)
    else:
        return None
    if count := int((twins.drift() == 0).sum()):
        tracker.warn("identical_twins", count=count)
    return twins


def _associations(
    tracker: InputTracker, request: RetrievalRequest, pool: EmbeddedPool, encoder: Encoder | None
) -> tuple[Association, ...]:
    lists = load_word_lists(request.config.input.categories)
    if request.word_embeddings:
        stored = open_vectors(request.word_embeddings, request.config.input.categories)
        tracker.record_file(stored.file)
        vectors = stored_words(stored, lists)
    elif encoder:
        vectors = encoder.documents(lists.texts)
    else:
        return ()
    pool.candidates.require_same_dimensions(vectors)
    return tuple(associations(lists, vectors, request.thresholds.p_value))
