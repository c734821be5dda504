//! What is looked for in a page's source as plain text.

use super::Citation;
use super::policies::Policies;
use crate::parse::html::is_html;
use crate::parse::markdown::unclosed_fence;
use crate::text::{lines, pattern};

/// A script file that may hold WebMCP's calls.
pub(crate) struct Script {
    pub(crate) source: Citation,
    pub(crate) has_model_context: bool,
    pub(crate) registers_tool: bool,
}

pub(crate) struct Signs {
    pub(crate) mentions_llms_txt: bool,
    pub(crate) mentions_grpc: bool,
    pub(crate) has_fence: bool,
    pub(crate) source_chars: usize,
    pub(crate) has_hash: bool,
    /// It is not HTML, and a line is a Markdown title.
    pub(crate) has_markdown_title: bool,
    pub(crate) unclosed_fence: Option<usize>,
    pub(crate) has_api_fact: bool,
    pub(crate) policies: Policies,
    pub(crate) has_model_context: bool,
    pub(crate) has_tool_form: bool,
    pub(crate) registers_tool: bool,
}

impl Signs {
    pub(crate) fn read(source: &str) -> Self {
        let lower_case = &source.to_ascii_lowercase();
        let is_title = |line: &str| {
            line.strip_prefix('#')
                .is_some_and(|rest| rest.starts_with([' ', '\t']) && !rest.trim().is_empty())
        };
        Self {
            mentions_llms_txt: lower_case.contains("llms.txt"),
            mentions_grpc: lower_case.contains("grpc"),
            has_fence: source.contains("```"),
            source_chars: source.chars().count(),
            has_hash: source.contains('#'),
            has_markdown_title: !is_html(source) && lines(source).any(is_title),
            unclosed_fence: unclosed_fence(source),
            has_api_fact: has_api_fact(lower_case),
            policies: Policies::in_lower_case(lower_case),
            has_model_context: source.contains("modelContext"),
            has_tool_form: has_tool_form(lower_case),
            registers_tool: lower_case.contains("registertool")
                && pattern!(r"registertool\s*\(|(?:document|window)\.modelcontext\.registertool")
                    .is_match(lower_case),
        }
    }
}

fn has_api_fact(lower_case: &str) -> bool {
    pattern!(
        r#"(?x)
        https?://[^\s"'<>/?\#]+ (?:/[^\s"'<>?\#]*)? /v[0-9]+/
        | (?-u: \bapi_key\b | authorization:\s*bearer | \b(?:get|post)\s+/ )"#
    )
    .is_match(lower_case)
}

fn has_tool_form(lower_case: &str) -> bool {
    // Most pages have neither word, and are spared compiling the pattern.
    (lower_case.contains("toolname=") || lower_case.contains("tooldescription="))
        && pattern!(
            r#"(?x)
            <form[\s/]
            (?: (?:[^>"']|"[^"]*"|'[^']*')* (?:[^>"'a-z0-9_]|"[^"]*"|'[^']*') )?
            tool(?:name|description)="#
        )
        .is_match(lower_case)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_api_fact_is_a_whole_token() {
        for fact in [
            "https://a.example/x/v2/a",
            "http://a.example/v1/",
            "api_key=",
            "authorization:bearer",
            "post\n/a",
        ] {
            assert!(has_api_fact(fact), "{fact}");
        }
        for near_miss in [
            "https://v1/",
            "https://a.example/v1",
            "https://a.example/dev1/",
            "my_api_key",
            "budget /year",
        ] {
            assert!(!has_api_fact(near_miss), "{near_miss}");
        }
    }

    #[test]
    fn a_tool_form_has_the_attribute_in_its_start_tag() {
        for form in [
            "<form toolname=a>",
            "<form onsubmit='()=>1' data-tooldescription=a>",
            "<form id=\"a\"toolname=b>",
        ] {
            assert!(has_tool_form(form), "{form}");
        }
        for near_miss in
            ["<form mytoolname=a>", "<form id='a'><input toolname='b'>", "<formula toolname=a>"]
        {
            assert!(!has_tool_form(near_miss), "{near_miss}");
        }
    }
}
