from archiver.converters.grid import Cell, Slot, lay_out


def test_cells_step_around_those_that_reach_down():
    assert lay_out([[Cell("a", rowspan=0), Cell("b", colspan=2)], [Cell("c")]]) == [
        {0: Slot("a"), 1: Slot("b"), 2: Slot("b", right=1)},
        {0: Slot("a", down=1), 1: Slot("c")},
    ]


def test_absurd_spans_keep_every_value_in_a_grid_of_modest_size():
    grid = lay_out([[Cell(number, 10**9, 10**9)] for number in range(500)])
    assert {slot.value for row in grid for slot in row.values()} == set(range(500))
    assert sum(map(len, grid)) < 150_000
