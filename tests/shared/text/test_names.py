from shared.text.names import Match, match_of


def test_size_matches_in_any_spelling_and_no_other_size_does():
    name = "Cimento CP II, saco de 50 kg"
    assert match_of("cimentos 50 quilos", key="7", name=name) is Match.WORDS
    assert match_of("cimento 25 quilos", key="7", name=name) is None
