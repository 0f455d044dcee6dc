import io
import json

from archiver.records.writers import write_csv, write_jsonl


def written(write, records):
    file = io.StringIO(newline="")
    write(iter(records), file)
    return file.getvalue()


def test_a_record_is_one_line_whatever_its_text_holds():
    record = {"name": "é\n\u2028\x85\x1b\x9b"}
    text = written(write_jsonl, [record])
    assert text == '{"name": "é\\n\\u2028\\u0085\\u001b\\u009b"}\n'
    assert json.loads(text) == record


def test_csv_has_a_column_for_every_key_and_runs_no_formula():
    records = [
        {"a": "=1+1", "b": -2.5, "_source": "x"},
        {"a": None, "c": ["é", "y"], "b": True, "_source": "y"},
    ]
    assert written(write_csv, records) == 'a,b,c,_source\n\'=1+1,-2.5,,x\n,true,"[""é"", ""y""]",y\n'


def test_no_records_give_no_csv():
    assert written(write_csv, []) == ""
