from archiver.model.word_diff import diff_lines


def test_the_words_that_differ_are_marked_across_lines():
    unified = "--- a\n+++ b\n@@ -1,3 +1,2 @@\n same\n-Herons nest\n-in alders.\n+Herons nest in willows.\n"
    shown = [
        sign + "".join(f"[{text}]" if differs else text for text, differs in spans)
        for sign, spans in diff_lines(unified)
    ]
    assert shown == [
        "@@ -1,3 +1,2 @@",
        " same",
        "-Herons nest",
        "-in [alders].",
        "+Herons nest[ ]in [willows].",
    ]


def test_many_changed_rows_are_compared_one_by_one():
    rows = [f"{sign}| bird {row} | {year} |\n" for sign, year in ("-3", "+4") for row in range(600)]
    lines = list(diff_lines("--- a\n+++ b\n" + "".join(rows)))
    assert [sign + "".join(text for text, _ in spans) + "\n" for sign, spans in lines] == rows
    assert [text for _, spans in lines for text, differs in spans if differs] == ["3"] * 600 + ["4"] * 600
