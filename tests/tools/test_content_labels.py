from tools.train_content.labels import content_shares


def test_a_heading_is_content_and_its_copy_in_a_table_of_contents_is_not():
    blocks = ["Home", "Where herons nest", "Top", "Where herons nest", "High up in old trees.", "Imprint"]
    assert content_shares(blocks, "Where herons nest\n\nHigh up in old trees.") == [0, 0, 0, 1, 1, 0]


def test_a_short_block_is_found_on_its_own_and_a_mixed_one_in_part():
    blocks = ["Herons", "Share", "They nest in colonies. Read more about us", "…"]
    assert content_shares(blocks, "Herons\nThey nest in colonies.") == [1, 0, 0.5, 0]
