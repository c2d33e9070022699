"""Two people change one project's knowledge, and take their changes back."""

import random

import pytest

from nedag import Knowledge
from nedag.knowledge.edits.whole import Include, Rename
from nedag.knowledge.facts import Facts
from tests.support.site import refusal

NAMES = ["dose", "level", "effect", "noise"]


class Editor:
    def __init__(self, client, project):
        self.client, self.path = client, f"/projects/{project['id']}/knowledge"

    def edit(self, *edits, **options):
        return self.client.call("POST", f"{self.path}/edits", json={"edits": edits, **options})

    def travel(self, answer, way="undo"):
        return self.client.call("POST", f"{self.path}/history/{answer['change']['id']}/{way}")

    def state(self):
        return self.client.call("GET", self.path)


@pytest.fixture
def pair(lab):
    owner, guest = lab.user(), lab.user()
    project = owner.new_project()
    owner.call("POST", f"/projects/{project['id']}/shares", json={"user": guest.name})
    return Editor(owner, project), Editor(guest, project)


def edge(source, target, kind, **more):
    return {"op": "set_edge", "source": source, "target": target, "kind": kind, **more}


def tier(op, tier_id, **more):
    return {"op": f"{op}_tier", "tier": tier_id, **more}


def include(knowledge, **more):
    return {"op": "include", "knowledge": knowledge, **more}


def test_simultaneous_changes_to_tiers_lose_neither_side_nor_does_an_undo(pair):
    ann, bob = pair
    added = ann.edit(*(tier("add", each) for each in "abc"), tier("put_in", "a", names=["dose"]))
    ann.edit(tier("move", "c", before="a"))
    bob.edit(tier("change", "a", name="Early"), tier("put_in", "c", names=["level"]))
    state = bob.edit(tier("move", "b", before="a"))
    assert state["knowledge"]["tiers"] == [["level"], [], ["dose"]]

    undo = f"{bob.path}/history/{added['change']['id']}/undo"
    assert refusal(bob.client.post(undo)) == (403, "owner_only")
    undone = ann.travel(added)
    assert undone["knowledge"]["tiers"] == [["level"], [], []]
    assert undone["knowledge"]["tier_names"] == ["", "", "Early"]
    assert "tier 3 (Early) stays" in undone["change"]["skipped"]
    assert ann.travel(added, "redo")["knowledge"] == state["knowledge"]


def test_an_import_says_what_it_would_do_and_overrides_nothing_unasked(pair):
    ann, _ = pair
    before = ann.edit(edge("dose", "level", "required"), edge("level", "effect", "forbidden"))
    guesses = {
        "initial": [["level", "dose"], ["level", "effect"], ["Noise", "effect"]],
        "confidence": [["level", "effect", 0.6], ["Noise", "effect", 0.9]],
    }
    gentle = ann.edit(include(guesses, rename={"Noise": "noise"}), dry_run=True)
    assert gentle["change"]["added"] == [
        "guessed noise → effect",
        "90% confidence in noise → effect",
    ]
    assert gentle["change"]["skipped"] == [
        "required dose → level stays",
        "forbidden level → effect stays",
    ]
    assert ann.state()["revision"] == before["revision"]

    forced = ann.edit(include(guesses, override=True, rename={"Noise": None}))
    assert forced["change"]["replaced"] == [
        "required dose → level by guessed level → dose",
        "forbidden level → effect by guessed level → effect",
    ]
    assert ann.travel(forced)["knowledge"] == before["knowledge"]


DRAWN = {"tiers": [["dose"], ["level"], ["effect"]]}


@pytest.mark.parametrize(
    ("tiers", "names", "override", "merged"),
    [
        ([["level", "noise"]], [], False, [["dose"], ["level", "noise"], ["effect"]]),
        ([["noise"]], ["Tier 3"], False, [["dose"], ["level"], ["effect", "noise"]]),
        ([["noise"], ["level"]], ["A", "B"], False, [["dose"], ["noise"], ["level"], ["effect"]]),
        ([["effect"], ["dose"]], ["A", "B"], False, DRAWN["tiers"]),
        ([["effect"], ["dose"]], ["A", "B"], True, [[], ["level"], ["effect"], ["dose"]]),
    ],
)
def test_imported_tiers_are_fitted_in_among_the_drawn_ones(tiers, names, override, merged):
    facts = Facts.of(Knowledge(**DRAWN))
    incoming = Knowledge(tiers=tiers, tier_names=names)
    Include(op="include", knowledge=incoming, override=override).apply(facts)
    assert facts.knowledge().tiers == merged


@pytest.mark.parametrize("tier", [["noise"], ["dose", "noise"]])
def test_an_import_brings_no_variable_under_a_drawn_ban(tier):
    facts = Facts.of(Knowledge(**DRAWN, no_edges_into_tiers=[0]))
    Include(op="include", knowledge=Knowledge(tiers=[tier])).apply(facts)
    assert facts.knowledge().tiers == [["dose"], ["noise"], ["level"], ["effect"]]


def test_an_import_keeps_a_drawn_confidence_and_the_owner_undoes_a_guests_clearing(pair):
    ann, bob = pair
    ann.edit(edge("dose", "level", "initial"))
    doubt = {"initial": [["dose", "level"]], "confidence": [["dose", "level", 0.3]]}
    drawn = bob.edit(include(doubt))
    assert drawn["change"]["skipped"] == ["80% confidence in dose → level stays"]
    assert drawn["knowledge"]["confidence"] == []
    cleared = bob.edit({"op": "clear"})
    assert [past["may_undo"] for past in cleared["history"]] == [True, True, False]
    assert ann.travel(cleared)["knowledge"] == drawn["knowledge"]


def test_edits_are_worked_out_while_others_may_write(pair, monkeypatch):
    ann, bob = pair
    apply, meanwhile = Rename.apply, [edge("level", "effect", "required")] * 2

    def interrupted(rename, facts):
        if meanwhile:
            bob.edit(meanwhile.pop())
        apply(rename, facts)

    monkeypatch.setattr(Rename, "apply", interrupted)
    rename = {"op": "rename", "names": {"level": "noise"}}
    assert ann.edit(rename, dry_run=True)["knowledge"]["required"] == []
    bob.edit(edge("dose", "level", "required"))
    required = ann.edit(rename)["knowledge"]["required"]
    assert sorted(required) == [["dose", "noise"], ["noise", "effect"]]


@pytest.mark.parametrize(
    ("last", "code"),
    [
        (include({}, clear_first=True), "empty_import"),
        (tier("put_in", "gone", names=["dose"]), "unknown_tier"),
        (edge("effect", "dose", "required"), "knowledge_conflict"),
    ],
)
def test_a_refused_change_leaves_no_part_of_itself(pair, last, code):
    ann, _ = pair
    ann.edit(edge("dose", "level", "required"))
    before = ann.state()
    body = {"edits": [edge("level", "effect", "required"), last], "refuse_conflicts": True}
    assert refusal(ann.client.post(f"{ann.path}/edits", json=body)) == (422, code)
    assert ann.state() == before


def test_a_whole_replacement_can_be_undone_and_a_repeated_request_counts_once(pair):
    ann, _ = pair
    for _ in range(2):
        before = ann.edit({"op": "add_tier"}, edge("dose", "level", "hidden"), id="once")
    assert before["knowledge"]["tiers"] == [[]]
    body = {"revision": before["revision"], "knowledge": {"tiers": [["dose"], ["level"]]}}
    latest = ann.client.call("PUT", ann.path, json=body)["history"][0]
    assert ann.travel({"change": latest})["knowledge"] == before["knowledge"]


STAGES = ["Given", "Measured first", "Measured last"]
KINDS = ("required", "initial", "forbidden")


def found(state):
    known, ids = state["knowledge"], state["tier_ids"]
    return (
        {tuple(each): kind for kind in KINDS for each in known[kind]},
        {name: ids[at] for at, members in enumerate(known["tiers"]) for name in members},
        dict(zip(ids, known["tier_names"] or [""] * len(ids), strict=True)),
    )


def statements(edit, before, after):
    """What an edit says, as plain edits. An import says all that it was not told to skip."""
    if edit["op"] != "include":
        return [edit]
    (edges, homes, _), (_, _, names) = found(before), found(after)
    told, said = edit["knowledge"], []
    for source, target in told.get("forbidden", []):
        if edges.get((source, target), "forbidden") == "forbidden":
            said.append(edge(source, target, "forbidden"))
    for stage, members in zip(STAGES, told.get("tiers", []), strict=False):
        for name in members:
            home = homes.get(name) or found(after)[1][name]
            if names[home] == stage:
                said.append(tier("put_in", home, names=[name], name=stage))
            else:
                assert any(f"{name} in tier" in line for line in after["change"]["skipped"])
    return said


def expected(changes):
    """What stands, made in order on plain dictionaries. A tier that is used exists."""
    edges, homes, names = {}, {}, {}
    for edit in (edit for said, stands in changes if stands for edit in said):
        if edit["op"] == "set_edge":
            edges[edit["source"], edit["target"]] = edit["kind"]
        elif edit["op"] == "remove_edge":
            if edges.get((edit["source"], edit["target"])) == edit["kind"]:
                del edges[edit["source"], edit["target"]]
        else:
            for used in filter(None, [edit["tier"], edit.get("before")]):
                names.setdefault(used, "")
            names |= {edit["tier"]: edit["name"]} if "name" in edit else {}
            homes |= dict.fromkeys(edit.get("names", []), edit["tier"])
    return edges, homes, names


def by_hand(draw, ids, step):
    options = [tier("add", f"t{step}")] * (len(ids) < 4)
    for chosen in draw.sample(ids, min(1, len(ids))):
        options += [
            tier("change", chosen, name=f"Stage {step}"),
            tier("put_in", chosen, names=draw.sample(NAMES, 2)),
            tier("move", chosen, before=draw.choice([None, *sorted(set(ids) - {chosen})])),
        ]
    return options


def by_answers(draw, *_):
    """The opening questions send every stage, even one that is empty."""
    homes = {name: draw.choice([*STAGES, None, None]) for name in NAMES}
    tiers = [[name for name in NAMES if homes[name] == stage] for stage in STAGES]
    return [include({"tiers": tiers, "tier_names": STAGES})] * 2


@pytest.mark.parametrize(("seed", "on_tiers"), [(0, by_hand), (1, by_answers)])
def test_interleaved_edits_and_undos_lose_no_operation(pair, seed, on_tiers):
    draw, changes, made = random.Random(seed), [], []
    state, edit = pair[0].state(), None
    for step in range(70):
        who, ids, before = draw.choice(pair), state["tier_ids"], state
        own = [at for at, (author, _) in enumerate(made) if author is who]
        if own and draw.random() < 0.4:
            at = draw.choice(own)
            state = who.travel(made[at][1], "undo" if changes[at][1] else "redo")
            changes[at][1], edit = not changes[at][1], None
        else:
            ends, kind = draw.sample(NAMES[:3], 2), draw.choice(KINDS)
            options = [
                edge(*ends, kind, keep_reverse=True),
                {**edge(*ends, kind), "op": "remove_edge"},
                include({"forbidden": [ends]}),
                *on_tiers(draw, ids, step),
            ]
            edit = edit if edit and draw.random() < 0.4 else draw.choice(options)
            state = who.edit(edit)
            if edit["op"] == "move_tier":
                after = [*state["tier_ids"], None]
                assert after[after.index(edit["tier"]) + 1] == edit["before"]
                assert [each for each in ids if each != edit["tier"]] == [
                    each for each in state["tier_ids"] if each != edit["tier"]
                ]
            changes.append([statements(edit, before, state), True])
            made.append((who, state))
        assert found(state) == expected(changes)
    for who, answer in draw.sample(made, len(made)):
        state = who.travel(answer)
    assert found(state) == ({}, {}, {})
