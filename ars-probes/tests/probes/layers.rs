//! The shape that ARCHITECTURE.md describes, held against the source.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use regex::Regex;

/// The code of each top-level module, less its comments and its tests.
fn modules() -> BTreeMap<String, String> {
    fn code_in(path: &Path) -> String {
        if path.is_dir() {
            return path.read_dir().unwrap().map(|entry| code_in(&entry.unwrap().path())).collect();
        }
        let text = fs::read_to_string(path).unwrap();
        let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
        let code = lines.filter(|line| !line.trim_start().starts_with("//"));
        if path.ends_with("tests.rs") { String::new() } else { code.collect::<Vec<_>>().join("\n") }
    }
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().into(), code_in(&path))).collect()
}

/// The other modules that each one names, directly or through a re-export of the crate's root.
fn uses() -> BTreeMap<String, Vec<String>> {
    let mut modules = modules();
    let root = modules.remove("lib").unwrap();
    let word = Regex::new(r"\w+").unwrap();
    let mut homes: BTreeMap<_, _> = modules.keys().map(|it| (it.as_str(), it.as_str())).collect();
    for export in Regex::new(r"pub use self::(\w+)::([^;]+);").unwrap().captures_iter(&root) {
        let (_, [module, names]) = export.extract();
        homes.extend(word.find_iter(names).map(|name| (name.as_str(), module)));
    }
    let path = Regex::new(r"crate::(\w+|\{[^}]+\})").unwrap();
    let used_by = |(module, code): (&String, &String)| {
        let paths = path.captures_iter(code).map(|found| found.extract::<1>().1[0]);
        let names = paths.flat_map(|it| word.find_iter(it)).flat_map(|it| homes.get(it.as_str()));
        (module.clone(), names.filter(|it| *it != module).map(|it| it.to_string()).collect())
    };
    modules.iter().map(used_by).collect()
}

#[test]
fn no_modules_use_each_other_in_a_circle() {
    let mut left = uses();
    assert!(left["gather"].contains(&"client".to_owned()), "the imports were not read");
    while let Some((lowest, _)) = left.iter().find(|(_, used)| used.is_empty()) {
        let lowest = lowest.clone();
        left.remove(&lowest);
        left.values_mut().for_each(|used| used.retain(|module| *module != lowest));
    }
    left.values_mut().for_each(Vec::dedup);
    assert!(left.is_empty(), "these are in a circle, or use one: {left:?}");
}

#[test]
fn rules_see_only_evidence() {
    let allowed = ["evidence", "finding", "parse", "probe", "site", "text"];
    for module in &uses()["rules"] {
        assert!(allowed.contains(&module.as_str()), "rules/ uses {module}");
    }
}

#[test]
fn nothing_in_rules_or_evidence_waits_or_sends() {
    let waits =
        Regex::new(r"\b(async|await|tokio|futures_util|Client|Instant|SystemTime)\b").unwrap();
    for folder in ["rules", "evidence"] {
        assert_eq!(waits.find(&modules()[folder]).map(|word| word.as_str()), None, "{folder}/");
    }
}
