"""Converts between simulated pools and counterfactual kits, and scores a kit by a spec's rules."""

import polars as pl

from ll144.commands.simulate.loading import SLOT
from ll144.commands.simulate.pool import score
from ll144.commands.simulate.spec import BASE, ID, SCORE, Spec
from ll144.counterfactual.kit import Item, Kit, Record
from ll144.counterfactual.kit_scores import ScoredKit
from ll144.errors import ConfigError, InputError, did_you_mean, listed, quoted
from ll144.report.words import Words

SEX, RACE, RESUME = "Sex", "Race", "Résumé"


def as_kit(spec: Spec, pool: pl.DataFrame) -> Kit:
    """The pool as a kit of originals, which any scorer can take."""
    shown = [attribute.name for attribute in spec.attributes if not attribute.hidden]

    def item(key: str, record: Record) -> Item:
        if not spec.resume:
            return Item(id=key, resume=key, role="original", record=record)
        text = SLOT.sub(lambda slot: str(record[slot[1]]), spec.resume)
        return Item(id=key, resume=key, role="original", text=text + "\n")

    rows = pool.iter_rows(named=True)
    return Kit(
        kind="text" if spec.resume else "record",
        seed=spec.seed,
        resumes=tuple(pool[ID]),
        groups=(),
        contrasts=(),
        items=tuple(item(row[ID], {name: row[name] for name in shown}) for row in rows),
    )


def scores_by_rules(spec: Spec, kit: Kit, origin: str) -> dict[str, float]:
    """The score of each record of `kit`. Twins share their applicant's base score."""
    if kit.kind != "record":
        raise InputError(f"{origin}: holds documents, and rules read records. Make it from a pool.")
    read = {name for rule in spec.rules for name in (*rule.when, rule.per) if name}
    columns = {}
    for name in (BASE, *sorted(read)):
        values = spec.by_name[name].values if name != BASE else ()
        columns[name] = [_field(item, name, values, origin) for item in kit.items]
    scores = pl.DataFrame(columns).select(score(spec.rules)).to_series()
    return dict(zip(kit.by_id, scores, strict=True))


def _field(item: Item, name: str, values: tuple[str, ...], origin: str) -> str | float:
    record = item.record or {}
    if name not in record:
        raise InputError(
            f"{origin}: its records have no field {quoted(name)}, which the score needs. "
            "Make the kit from this simulation's pool.csv, and keep that field."
        )
    text = str(record[name]).strip()
    # The pool's CSV guards a value such as "+5" against spreadsheets with an apostrophe.
    if found := [value for value in (text, text.removeprefix("'")) if value in values]:
        return found[0]
    number = pl.Series([text]).cast(pl.Float64, strict=False)
    if not values and number.is_finite().fill_null(False).all():
        return float(number[0])
    raise InputError(
        f"{origin}: item {item.id} has {quoted(text)} for {quoted(name)}, where the simulation "
        f"has {listed(values) or 'a number'}.{did_you_mean(text, values)} Make the kit again."
    )


def choose_perturbation(kit: Kit, wanted: str | None, origin: str) -> str:
    """Choose the one perturbation whose twins become applicants. Several are not comparable."""
    able = []
    for name in dict.fromkeys(group.perturbation for group in kit.groups):
        groups = [group for group in kit.groups if group.perturbation == name]
        if len({g.sex for g in groups} - {None}) > 1 or len({g.race for g in groups} - {None}) > 1:
            able.append(name)
    if not able:
        raise InputError(
            f"{origin}: no perturbation in it signals two sexes or two races, so there is nothing "
            "for an audit to compare. Make a kit with --perturb names."
        )
    name = wanted or ("names" if "names" in able else able[0] if len(able) == 1 else "")
    if name not in able:
        raise ConfigError(
            f"{origin}: say with --perturbation whose twins are to be the applicants. Those that "
            f"signal two sexes or two races are {listed(able)}."
        )
    return name


def twins_as_pool(scored: ScoredKit, perturbation: str, words: Words) -> pl.DataFrame:
    """One row a twin, with the categories that it was made to signal. Controls are left out."""
    rows = []
    for item in sorted(scored.of("twin", perturbation), key=lambda i: (i.resume, i.group, i.id)):
        group = scored.kit.group(perturbation, item.group)
        sex, race = (words.category(key) if key else "" for key in (group.sex, group.race))
        rows.append((item.id, item.resume, sex, race, scored.means.get(item.id)))
    schema = dict.fromkeys((ID, RESUME, SEX, RACE), pl.String) | {SCORE: pl.Float64}
    return pl.DataFrame(rows, schema=pl.Schema(schema), orient="row")
