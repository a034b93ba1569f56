"""A program written against a release keeps working. The records are never regenerated."""

import json

import pytest

from ll144.report.released_wording import had_key
from tests.compatibility.surface import PARTS, RELEASES, broken, runs, wording
from tests.making import heavy_but, run

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def recorded(release):
    return json.loads((release / "surface.json").read_bytes())


@each_release
@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.__name__)
def test_what_a_release_offered_is_still_there(release, part):
    # A part that was thought of later has no record in the earlier releases.
    then, now = recorded(release).get(part.__name__, {}), part()
    if part is wording:
        # A sentence may go, as long as a user's file that still has it is accepted.
        then = {
            file: {
                key: holders
                for key, holders in keys.items()
                if key in now[file] or not had_key(f"{file.removesuffix('.toml')}.{key}")
            }
            for file, keys in then.items()
        }
    assert list(broken(then, now)) == []


@each_release
def test_nothing_that_was_recorded_goes_unchecked(release):
    assert set(recorded(release)) <= {"runs", *(part.__name__ for part in PARTS)}


@pytest.mark.parametrize("release", heavy_but(RELEASES, RELEASES[0]), ids=lambda one: one.name)
def test_its_commands_exit_as_they_did_and_write_the_same_files_and_columns(release):
    assert list(broken(recorded(release)["runs"], runs(release))) == []


@each_release
def test_the_runs_reach_every_exit_code_of_every_command(release):
    surface = recorded(release)
    gates = {"audit": {1, 3}, "warranty": {1, 3}, "analyze": {1, 3}, "verify": {1, 3}, "check": {1}}
    for command in surface["commands"]:
        lines = [line for line in surface["runs"] if f"{line} ".startswith(f"{command} ")]
        codes = {surface["runs"][line]["exit code"] for line in lines}
        assert codes >= {0, 2, *gates.get(command.split()[-1], ())}, command


@each_release
@pytest.mark.parametrize("flag", ["-h", "--help"])
def test_every_command_still_gives_help(release, flag):
    for command in recorded(release)["commands"]:
        assert run(*command.split()[1:], flag).exit_code == 0, command


THEN = {"choices": ["a", "b"], "in order": ["x", "y"], "required": ["p"], "default": 1}


def test_an_addition_breaks_no_promise():
    now = THEN | {"choices": ["c", "b", "a"], "in order": ["x", "y", "z"], "required": [], "new": 1}
    assert list(broken(THEN, now)) == []


@pytest.mark.parametrize(
    "now",
    [
        THEN | {"choices": ["a"]},
        THEN | {"in order": ["x", "z", "y"]},
        THEN | {"in order": ["x"]},
        THEN | {"required": ["p", "q"]},
        THEN | {"default": 2},
        {key: value for key, value in THEN.items() if key != "default"},
    ],
    ids=["choice dropped", "column inserted", "column dropped", "required", "default", "key gone"],
)
def test_a_loss_or_a_change_breaks_one(now):
    assert len(list(broken(THEN, now))) == 1
