//! The JUnit XML report that CI systems read: a test case for each job, in one suite or in one for each submission.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use spirloom::check::printable;

use super::report::Report;
use crate::diagnostic::Diagnostic;
use crate::status::Status;
use crate::text::printable_lines;

type Xml = Writer<Vec<u8>>;

/// What became of one job, as text.
pub struct Case {
    pub name: String,
    pub status: Status,
    pub seconds: f64,
    /// The first thing that went wrong, in a line.
    pub message: String,
    /// Every diagnostic.
    pub details: String,
    pub printed: String,
}

impl Case {
    pub fn of(report: &Report) -> Self {
        let problems = report.diagnostics.iter().filter(|_| report.status != Status::Passed);
        // A finding fails a job even as a warning.
        let first = problems.clone().find(|it| !it.is_warning).or(problems.clone().next_back());
        Self {
            name: report.path.to_string_lossy().into(),
            status: report.status,
            seconds: report.elapsed.as_secs_f64(),
            message: first.map(Diagnostic::summary).unwrap_or_default(),
            details: problems.map(Diagnostic::plain).collect::<Vec<_>>().join("\n"),
            printed: report.printed.clone(),
        }
    }
}

pub struct Suite<'a> {
    pub name: &'a str,
    pub properties: Vec<(&'static str, String)>,
    pub cases: &'a [Case],
}

pub fn of_batch(cases: &[Case]) -> Vec<u8> {
    document(|xml| suite(xml, &Suite { name: "spirloom", properties: Vec::new(), cases }))
}

pub fn of_suites(suites: &[Suite]) -> Vec<u8> {
    document(|xml| {
        let totals = totals("spirloom", suites.iter().flat_map(|suite| suite.cases));
        xml.create_element("testsuites")
            .with_attributes(totals.iter().map(|(name, value)| (*name, value.as_str())))
            .write_inner_content(|xml| suites.iter().try_for_each(|one| suite(xml, one)))
            .map(drop)
    })
}

fn document(root: impl FnOnce(&mut Xml) -> io::Result<()>) -> Vec<u8> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    let written = xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)));
    written.and_then(|()| root(&mut xml)).expect("writing to memory cannot fail");
    xml.into_inner()
}

fn totals<'a>(name: &str, cases: impl Iterator<Item = &'a Case> + Clone) -> [(&'static str, String); 5] {
    let [passed, failures, errors] = Status::tally(cases.clone().map(|case| case.status));
    [
        ("name", attribute(name)),
        ("tests", (passed + failures + errors).to_string()),
        ("failures", failures.to_string()),
        ("errors", errors.to_string()),
        ("time", format!("{:.3}", cases.map(|case| case.seconds).sum::<f64>())),
    ]
}

fn suite(xml: &mut Xml, Suite { name, properties, cases }: &Suite) -> io::Result<()> {
    let totals = totals(name, cases.iter());
    let suite = xml.create_element("testsuite");
    suite.with_attributes(totals.iter().map(|(name, value)| (*name, value.as_str()))).write_inner_content(|xml| {
        if !properties.is_empty() {
            xml.create_element("properties").write_inner_content(|xml| {
                properties.iter().try_for_each(|(name, value)| {
                    let property = xml.create_element("property");
                    property.with_attributes([("name", *name), ("value", value)]).write_empty().map(drop)
                })
            })?;
        }
        cases.iter().try_for_each(|one| case(xml, &attribute(name), one))
    })?;
    Ok(())
}

fn case(xml: &mut Xml, class: &str, case: &Case) -> io::Result<()> {
    let (name, time) = (attribute(&case.name), format!("{:.3}", case.seconds));
    let element = xml.create_element("testcase");
    element.with_attributes([("classname", class), ("name", &name), ("time", &time)]).write_inner_content(|xml| {
        if case.status != Status::Passed {
            xml.create_element(if case.status == Status::Failed { "failure" } else { "error" })
                .with_attribute(("message", attribute(&case.message).as_str()))
                .write_text_content(BytesText::new(&legal(&case.details)))?;
        }
        if !case.printed.is_empty() {
            xml.create_element("system-out").write_text_content(BytesText::new(&legal(&case.printed)))?;
        }
        Ok(())
    })?;
    Ok(())
}

fn attribute(text: &str) -> String {
    legal(&printable(text))
}

/// XML cannot hold most control characters, even escaped, and a kernel can print any. The rest would act on a terminal
/// that showed the report.
fn legal(text: &str) -> String {
    let is_illegal = |c: char| (c < ' ' && !"\t\n\r".contains(c)) || c == '\u{fffe}' || c == '\u{ffff}';
    printable_lines(&text.replace("\r\n", "\n").replace(is_illegal, "\u{fffd}")).into()
}
