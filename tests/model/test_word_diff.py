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
