//! Every part of MCP in one server: a root, a resource, a prompt, a form, sampling, a
//! confirmation and a task. The same code serves every revision.

use std::sync::Mutex;

use mcpwright::prelude::*;

#[mcp_type]
#[derive(Debug)]
enum Language {
    English,
    French,
    Japanese,
}

#[mcp_type]
struct Style {
    /// The language to write the summary in.
    language: Language,
}

#[mcp_type]
#[derive(Clone)]
struct Issue {
    number: usize,
    project: String,
    title: String,
    summary: String,
}

#[mcp_type]
struct Report {
    files: usize,
    bytes: u64,
}

#[derive(Default)]
struct Reviewer {
    issues: Mutex<Vec<Issue>>,
}

#[mcp_server]
impl Reviewer {
    /// The README of the user's project.
    #[mcp_resource(uri = "project://readme", mime_type = "text/markdown")]
    fn readme(&self, #[ask(ListRoots)] roots: Roots) -> Option<String> {
        std::fs::read_to_string(roots.resolve("README.md")?).ok()
    }

    /// Reviews code in the team's format.
    #[mcp_prompt]
    fn review(&self, code: String, max_findings: Option<u32>) -> String {
        let most = max_findings.unwrap_or(5);
        format!("Give at most {most} findings, each as `line: problem, then fix`.\n\n{code}")
    }

    /// Files an issue about the project, once the user confirms.
    #[mcp_tool]
    async fn create_issue(
        &self,
        #[schema(min_length = 1)] title: String,
        #[ask(ListRoots)] roots: Roots,
        #[ask(Form::new("Which language?"))] style: Style,
        #[ask(summary_request(&title, &style))] summary: Sampled,
        #[ask(Confirm::new(format!("Create {title}?")))] _ok: Confirmed,
    ) -> Result<Issue, ToolError> {
        let project = roots.first().ok_or("Open a project first.")?;
        let mut issues = self.issues.lock().map_err(ToolError::new)?;
        let issue = Issue {
            number: issues.len() + 1,
            project: project.path.display().to_string(),
            title,
            summary: summary.text(),
        };
        issues.push(issue.clone());
        Ok(issue)
    }

    /// Measures the whole project, which can take long.
    #[mcp_tool(read_only, task = "optional")]
    fn report(&self, context: Context, #[ask(ListRoots)] roots: Roots) -> std::io::Result<Report> {
        let mut report = Report { files: 0, bytes: 0 };
        let mut folders: Vec<_> = roots.iter().map(|root| root.path.clone()).collect();
        while let Some(folder) = folders.pop().filter(|_| !context.is_cancelled()) {
            context.set_status(format!("Reading {}", folder.display()));
            for entry in std::fs::read_dir(folder)? {
                let entry = entry?;
                let metadata = entry.metadata()?;
                if metadata.is_dir() {
                    folders.push(entry.path());
                } else {
                    report.files += 1;
                    report.bytes += metadata.len();
                }
            }
        }
        Ok(report)
    }
}

fn summary_request(title: &str, style: &Style) -> Sample {
    Sample::new(
        format!("Summarise this issue in {:?}: {title}", style.language),
        200,
    )
}

fn main() -> std::process::ExitCode {
    Server::new("code-review", "1.0.0")
        .with(Reviewer::default())
        .run()
}
