//! Tables as people save them give the same numbers as a clean file, or an error that says why not.

use crate::{numbers, read, refused, saved, utf16};

fn floats(text: impl AsRef<[u8]>, keys: &str) -> Result<spirloom_job::Data, spirloom_job::Error> {
    read("a.csv", text, &format!("type = 'float'\n{keys}"))
}

#[test]
fn every_spelling_of_a_table_reads_the_same() {
    let texts = [
        "1.5,-2\n3,4.25\n",
        "\u{feff}1.5,-2\r\n3,4.25",
        "1.5,-2\r3,4.25\r",
        "1.5,-2\r\r\n3,4.25\r\r\n",
        "#ID,NA\nm,s\n1.5,-2\n3,4.25\n",
        "########\n1.5,-2\n3,4.25\n",
        "x,y\n1.5, -2\n\n3, 4.25\n,\n",
        "Results; first run, 2024\n\nx,y\n1.5,-2\n3,4.25\n",
        "Exported,2024\nx,y\n1.5,-2\n3,4.25\n",
        "\"x\nin metres\",y\n1.5,-2\n3,4.25\n",
        "sep=;\nx;y\n1,5;-2\n3;4,25\n",
        "\"1,5\",-2\n3,\"4,25\"\n",
        "1,5\t\u{2212}2\n3\t4,25\n",
        "# x y\n  1.500e+00  -2\n  3   4.25 \n",
        ",,\n,x,y,\n,1.5,-2,\n,3,4.25,\n",
    ];
    let encoded =
        [utf16(texts[3], u16::to_le_bytes), utf16(texts[7], u16::to_be_bytes), b"\xb5m,\xe9\n1.5,-2\n3,4.25".into()];
    for bytes in texts.map(Vec::from).into_iter().chain(encoded) {
        let data = floats(&bytes, "");
        assert_eq!(numbers(data.clone()), "1.5 -2.0 3.0 4.25", "{:?}", String::from_utf8_lossy(&bytes));
        assert_eq!(data.unwrap().shape(), [2, 2]);
    }
}

#[test]
fn an_ambiguous_file_is_refused_until_something_settles_it() {
    refused(floats("1,5\n2,25\n", ""), "line 1: `1,5` could be two numbers or one with a decimal comma");
    refused(floats("1,5\n2\n", ""), "decimal comma");
    assert_eq!(numbers(floats("1,5\n2,25\n", "csv.decimal = ','")), "1.5 2.25");
    assert_eq!(numbers(floats("1,5\n2,25\n", "csv.decimal = '.'")), "1.0 5.0 2.0 25.0");
    assert_eq!(numbers(floats("1,5\n2,25\n", "len = 4")), "1.0 5.0 2.0 25.0");
    assert_eq!(numbers(floats("x,y\n1,5\n", "")), "1.0 5.0");
    assert_eq!(numbers(read("a.csv", "1,5\n", "type = 'int'")), "1 5");

    refused(floats("1,234\t5\n", ""), "`1,234` could be a fraction or a count of thousands");
    refused(floats("1.234;5\n", ""), "`1.234` could be");
    refused(read("a.csv", "1.000\n7\n", "type = 'int'"), "`1.000` could be");
    assert_eq!(numbers(floats("1,234;5\n", "")), "1.234 5.0");
    refused(floats("1.234,5;6\n", ""), "no thousands separators");
    refused(floats("1.234;6\n", "csv.decimal = ','"), "thousands separator");
}

#[test]
fn no_row_of_data_is_dropped_in_silence() {
    refused(floats("1.5,2x\n3,4\n", ""), "line 1: `2x` is not a number");
    refused(floats("1O\n2\n", ""), "line 1: `1O` is not a number");
    refused(floats("x\n#N/A\n2\n", ""), "line 2: `#N/A` is not a number");
    refused(floats("1.5\n# a note\n2\nTotal\n", ""), "line 4: `Total` is not a number");
    refused(floats("1,2,3\n4,,6\n", ""), "line 2: the row has 2 values, but the table has 3 columns");
    refused(floats(",x\n0,1.5\n1,2.5\n", ""), "may be row numbers");
    refused(floats("x\nabout 1.5\n2\n", ""), "line 2: `about 1.5` is not a number");
    refused(floats("x\n１.５\n2\n", ""), "line 2: `１.５` is not a number");
    refused(floats("1.5\n\"\"\n2\n", ""), "line 2: the row has 0 values");
    refused(floats("x,y,z\n1.5,2,\n", ""), "the table has 3 columns");
    refused(floats("x,y\n", ""), "no rows of numbers");
    refused(floats("1,2,3\n4,5,6\n", "shape = [3, 2]"), "found the shape [2, 3]");
}

#[test]
fn a_first_row_with_no_number_is_not_taken_for_a_heading() {
    let cells =
        ["#VALUE!", "#NAME?", "#¡REF!", "#ЗНАЧ!", "#NV", "#N/D", "####", "Err:502", "<NA>", "—", "€5", "pending"];
    for cell in cells {
        let message = format!("line 2: `{cell}` is not a number");
        refused(floats(format!("price\n{cell}\n2\n3\n"), ""), &message);
        refused(floats(format!("id,price\n1,{cell}\n2,3\n"), "csv.columns = ['price']"), &message);
        refused(floats(format!("name,price\nann,{cell}\nbo,3\n"), "csv.columns = [2]"), &message);
    }
    refused(floats("#REF!\n2\n", ""), "line 1: `#REF!`");
    refused(floats("x,y\noops,#REF!\n2,3\n", ""), "line 2: `oops`");
    refused(floats("x\n#REF!\nsubtotal\n2\n", ""), "line 2: `#REF!`");
    refused(floats("unit price\nMissing\n2\n", ""), "line 2: `Missing`");
    refused(floats("x\n\"\"\n2\n", ""), "line 2: a cell is empty");
    for (text, keys) in
        [("error\n2\n", ""), ("sep=;\nx\n2\n", ""), ("First survey\nx\n2\n", ""), ("Survey\nx\n2\n", "len = 1")]
    {
        assert_eq!(numbers(floats(text, keys)), "2.0");
    }
}

#[test]
fn numbered_headings_are_not_read_as_data() {
    for text in ["0,1,2\n1.5,2.5,3.5\n", "0;1\n7;8\n", "0\t1\t2\n0\t1\t2\n3\t4\t5\n", "0\n1.5\n2.0\n"] {
        refused(floats(text, ""), "skip_rows = 1");
    }
    refused(floats(",0,1\n0,1.5,2.5\n", ""), "row numbers");
    let table = "0,1,2\n7,8,9\n";
    assert_eq!(numbers(floats(table, "len = 3")), "7.0 8.0 9.0");
    assert_eq!(numbers(floats(table, "csv.columns = ['2']")), "9.0");
    for keys in ["len = 6", "csv.skip_rows = 0"] {
        assert_eq!(numbers(floats(table, keys)), "0.0 1.0 2.0 7.0 8.0 9.0");
    }
    for text in ["0,1,2,3\n", "0\n1\n2\n3\n", "0;1\n2;3\n"] {
        assert_eq!(numbers(floats(text, "")), "0.0 1.0 2.0 3.0");
    }
}

#[test]
fn an_empty_cell_in_a_single_column_shifts_nothing() {
    for text in ["1\n\n3\n", "x\n\n3\n", "1\r\n \r\n3\r\n", ",1,\n,,\n,3,\n"] {
        refused(floats(text, ""), "line 2: the line is blank");
    }
    refused(floats("x\n\n3\n", "csv.columns = ['x']"), "line 2: the line is blank");
    refused(floats("1\n\"\"\n", ""), "line 2: the row has 0 values");
    refused(floats("x,y\n1,2\n3,\n", "csv.columns = ['y']"), "line 3: the row has 0 values");
    for (text, keys) in [("1\n3\n\n\n", ""), ("\nx\n1\n3\n", ""), ("1\r\r\n3\r\r\n", ""), ("1\n\n3\n", "len = 2")] {
        assert_eq!(numbers(floats(text, keys)), "1.0 3.0");
    }
}

#[test]
fn rows_are_not_regrouped_into_other_vectors() {
    let shape = |text: &str, ty: &str| read("a.csv", text, &format!("type = '{ty}'")).map(|data| data.shape().to_vec());
    refused(shape(&"5,6,7\n".repeat(4), "int4"), "its rows have 3 numbers, but each `int4` has 4");
    refused(shape(&"5,6,7,8\n".repeat(3), "int3"), "make the buffer's type `int4`");
    refused(shape(&"5,6\n".repeat(4), "int4"), "its rows have 2 numbers");
    refused(crate::buffer("type = 'int2'\nvalues = [[1, 2, 3], [4, 5, 6]]"), "its rows have 3 numbers");
    refused(read("a.npy", saved("a.npy", "type = 'int3'\nshape = [2, 2]"), "type = 'int4'"), "its rows have 3 numbers");
    assert_eq!(shape(&"5,6,7,8\n".repeat(3), "int2").unwrap(), [3, 2]);
    assert_eq!(shape(&"5\n".repeat(8), "int4").unwrap(), [2]);
    let matrices = saved("a.npy", "type = 'int'\nshape = [3, 4, 4]");
    assert_eq!(read("a.npy", matrices, "type = 'int16'").unwrap().shape(), [3]);
}

#[test]
fn rows_and_columns_can_be_chosen() {
    let table = "Survey\nname,x,y\nann,1,2\nbo,3,4\n";
    assert_eq!(numbers(floats(table, "csv.columns = ['y', 'x']")), "2.0 1.0 4.0 3.0");
    assert_eq!(numbers(floats(table, "csv.columns = [3]")), "2.0 4.0");
    refused(floats(table, ""), "columns = [...]");
    refused(floats(table, "csv.columns = ['x', 'yy']"), "did you mean `y`?");
    refused(floats(table, "csv.columns = [2, 9]"), "line 3");
    assert_eq!(numbers(floats("0,1,2\n7,8,9\n", "csv.skip_rows = 1")), "7.0 8.0 9.0");
}

#[test]
fn a_row_is_written_for_each_step_of_the_first_axis() {
    assert_eq!(saved("a.csv", "type = 'float'\nshape = [2, 2]\nvalues = [1, 0.1, nan, -inf]"), b"1.0,0.1\nnan,-inf\n");
    assert_eq!(saved("a.TSV", "type = 'int2'\nvalues = [1, 2, 3, 4]"), b"1\t2\n3\t4\n");
    assert_eq!(numbers(floats("nan,-inf\n1e-7,0.1\n", "")), "nan -inf 1e-7 0.1");
}
