from tests.insight.advice import any_experiment, followed, is_reversed


def test_following_a_note_never_leads_to_the_opposite_advice():
    steps = [(seed, *step) for seed in range(40) for step in followed(any_experiment(seed))]
    assert len({first for _, first, _ in steps}) >= 8
    assert [step for step in steps if is_reversed(*step[1:])] == []
