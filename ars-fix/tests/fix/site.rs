//! A built site to fix, in the folder `dist` of a project.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use ars_fix::{Fixer, Plan};

pub(crate) const URL: &str = "https://acme.example/";

pub(crate) struct Site(tempfile::TempDir);

pub(crate) fn page(head: &str, body: &str) -> String {
    format!("<!doctype html><html><head>{head}</head><body>{body}</body></html>")
}

pub(crate) fn titled(title: &str) -> String {
    page("", &format!("<main><h1>{title}</h1><p>Some text.</p></main>"))
}

/// The files of the task with this id, if there is one.
pub(crate) fn left<'a>(plan: &'a Plan, id: &str) -> Option<Vec<&'a str>> {
    let tasks: Vec<_> = plan.left.iter().filter(|task| task.id == id).collect();
    let files = tasks.iter().flat_map(|task| &task.files).map(String::as_str);
    (!tasks.is_empty()).then(|| files.collect())
}

impl Site {
    /// It has a homepage.
    pub(crate) fn new() -> Self {
        let site = Self(tempfile::tempdir().expect("a temporary folder"));
        site.write("index.html", titled("Acme"));
        site
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("dist").join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a folder")).expect("it is writable");
        fs::write(path, content).expect("it is writable");
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Every file of the project.
    pub(crate) fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.0.path()).into_iter().flatten();
        entries.filter_map(|it| Some((it.path().to_owned(), fs::read(it.path()).ok()?))).collect()
    }

    pub(crate) fn fixer_at(&self, url: &str) -> Fixer {
        Fixer::new(self.path(""), url).expect("a plain URL")
    }

    pub(crate) fn fixer(&self) -> Fixer {
        self.fixer_at(URL)
    }

    pub(crate) fn fix(&self) -> Plan {
        apply(self.fixer())
    }
}

/// Every test that writes also shows that a second run would change nothing.
pub(crate) fn apply(fixer: Fixer) -> Plan {
    let plan = fixer.clone().plan().expect("a plan");
    plan.write().expect("it is written");
    let again = fixer.plan().expect("a second plan");
    assert!(again.changes.is_empty(), "{:#?}", again.changes);
    plan
}
