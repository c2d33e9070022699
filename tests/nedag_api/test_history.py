"""Two people change one project's knowledge, and take their changes back."""

import random

import pytest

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


def expected(changes):
    """The edits that stand, made in order on plain dictionaries. A tier that is used exists."""
    edges, homes, names = {}, {}, {}
    for edit in (edit for edit, stands in changes if stands):
        if edit["op"] == "set_edge":
            edges[edit["source"], edit["target"]] = edit["kind"]
            continue
        for used in filter(None, [edit["tier"], edit.get("before")]):
            names.setdefault(used, "")
        names |= {edit["tier"]: edit["name"]} if "name" in edit else {}
        homes |= dict.fromkeys(edit.get("names", []), edit["tier"])
    return edges, homes, names


def found(state):
    known, ids = state["knowledge"], state["tier_ids"]
    kinds = ("required", "initial", "forbidden")
    return (
        {tuple(each): kind for kind in kinds for each in known[kind]},
        {name: ids[at] for at, members in enumerate(known["tiers"]) for name in members},
        dict(zip(ids, known["tier_names"] or [""] * len(ids), strict=True)),
    )


@pytest.mark.parametrize("seed", [0, 1])
def test_interleaved_edits_and_undos_lose_no_operation(pair, seed):
    draw, changes, made = random.Random(seed), [], []
    state = pair[0].state()
    for step in range(70):
        who, ids = draw.choice(pair), state["tier_ids"]
        own = [at for at, (author, _) in enumerate(made) if author is who]
        if own and draw.random() < 0.4:
            at = draw.choice(own)
            state = who.travel(made[at][1], "undo" if changes[at][1] else "redo")
            changes[at][1] = not changes[at][1]
        else:
            kind = draw.choice(["required", "initial", "forbidden"])
            options = [edge(*draw.sample(NAMES[:3], 2), kind, keep_reverse=True)]
            options += [tier("add", f"t{step}")] * (len(ids) < 4)
            for chosen in draw.sample(ids, min(1, len(ids))):
                options += [
                    tier("change", chosen, name=f"Stage {step}"),
                    tier("put_in", chosen, names=draw.sample(NAMES, 2)),
                    tier("move", chosen, before=draw.choice([None, *sorted(set(ids) - {chosen})])),
                ]
            edit = draw.choice(options)
            state = who.edit(edit)
            if edit["op"] == "move_tier":
                after = [*state["tier_ids"], None]
                assert after[after.index(edit["tier"]) + 1] == edit["before"]
                assert [each for each in ids if each != edit["tier"]] == [
                    each for each in state["tier_ids"] if each != edit["tier"]
                ]
            if state["change"]["id"]:
                changes.append([edit, True])
                made.append((who, state))
        assert found(state) == expected(changes)
    for who, answer in draw.sample(made, len(made)):
        state = who.travel(answer)
    assert found(state) == ({}, {}, {})
