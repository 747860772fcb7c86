//! The JUnit XML report that CI systems read: one suite, with a test case for each job.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::report::{Report, tally};
use crate::diagnostic::Diagnostic;
use crate::status::Status;

pub fn document(reports: &[Report]) -> Vec<u8> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    suite(&mut xml, reports).expect("writing to memory cannot fail");
    xml.into_inner()
}

fn suite(xml: &mut Writer<Vec<u8>>, reports: &[Report]) -> io::Result<()> {
    let [_, failures, errors] = tally(reports);
    let time: f64 = reports.iter().map(|report| report.elapsed.as_secs_f64()).sum();
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuite")
        .with_attributes([
            ("name", "spirloom"),
            ("tests", &reports.len().to_string()),
            ("failures", &failures.to_string()),
            ("errors", &errors.to_string()),
            ("time", &format!("{time:.3}")),
        ])
        .write_inner_content(|xml| reports.iter().try_for_each(|report| case(xml, report)))?;
    Ok(())
}

fn case(xml: &mut Writer<Vec<u8>>, report: &Report) -> io::Result<()> {
    let (name, time) = (legal(&report.path.to_string_lossy()), format!("{:.3}", report.elapsed.as_secs_f64()));
    let case = xml.create_element("testcase");
    case.with_attributes([("classname", "spirloom"), ("name", &name), ("time", &time)]).write_inner_content(|xml| {
        if let Some(last) = report
            .diagnostics
            .iter()
            .rfind(|it| !it.is_warning || report.findings.is_some())
            .filter(|_| report.status != Status::Passed)
        {
            let text: Vec<String> = report.diagnostics.iter().map(Diagnostic::plain).collect();
            xml.create_element(if report.status == Status::Failed { "failure" } else { "error" })
                .with_attribute(("message", legal(&last.title).as_str()))
                .write_text_content(BytesText::new(&legal(&text.join("\n"))))?;
        }
        if !report.printed.is_empty() {
            xml.create_element("system-out").write_text_content(BytesText::new(&legal(&report.printed)))?;
        }
        Ok(())
    })?;
    Ok(())
}

/// XML cannot hold most control characters, even escaped, and a kernel can print any.
fn legal(text: &str) -> String {
    text.replace(|c: char| (c < ' ' && !"\t\n\r".contains(c)) || c == '\u{fffe}' || c == '\u{ffff}', "\u{fffd}")
}
