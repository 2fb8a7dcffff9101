//! Checking that no source files import each other in a circle.
//!
//! A name that comes through a `pub use` counts as imported from the file that defines it.

use crate::files;
use anyhow::{Result, ensure};
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeMap;
use syn::{Item, UseTree, Visibility};

type Path = Vec<String>;

#[derive(Default)]
struct Module {
    /// What each name that it imports stands for.
    names: BTreeMap<String, Path>,
    /// Every path that its own code needs.
    needs: Vec<Path>,
}

pub fn require_no_circles() -> Result<()> {
    for folder in std::fs::read_dir(files::workspace().join("rust"))? {
        let root = folder?.path().join("src");
        let mut sources = Vec::new();
        for file in files::list(&root).into_iter().filter(|file| files::has_extension(file, "rs")) {
            sources.push((
                file.to_string_lossy().into_owned(),
                std::fs::read_to_string(root.join(file))?,
            ));
        }
        let circles = circles(&sources)?;
        ensure!(circles.is_empty(), "in {}, these import each other: {circles:#?}", root.display());
    }
    Ok(())
}

/// `sources` are one crate's files and their text. Each circle is given as its imports.
fn circles(sources: &[(String, String)]) -> Result<Vec<Vec<String>>> {
    let mut modules = BTreeMap::new();
    for (file, text) in sources {
        let parts = file.trim_end_matches(".rs").split(['/', '\\']);
        let path: Path =
            parts.filter(|part| !["mod", "lib", "main"].contains(part)).map(Into::into).collect();
        modules.insert(path, read(text)?);
    }
    let mut graph = DiGraphMap::<&Path, ()>::new();
    for (path, module) in &modules {
        let others = module.needs.iter().map(|need| resolve(&modules, path, need));
        others.filter(|other| *other != path).for_each(|other| _ = graph.add_edge(path, other, ()));
    }
    let describe = |circle: Vec<&Path>| {
        let within =
            graph.all_edges().filter(|edge| circle.contains(&edge.0) && circle.contains(&edge.1));
        within.map(|(from, to, ())| format!("{} -> {}", from.join("::"), to.join("::"))).collect()
    };
    Ok(tarjan_scc(&graph).into_iter().filter(|circle| circle.len() > 1).map(describe).collect())
}

/// The module that defines what `path` names in the module `from`. For another crate's, that is `from`.
fn resolve<'a>(modules: &'a BTreeMap<Path, Module>, from: &'a Path, path: &[String]) -> &'a Path {
    let Some((first, rest)) = path.split_first() else { return from };
    let next = match first.as_str() {
        "crate" => Path::new(),
        "super" => from[..from.len().saturating_sub(1)].to_vec(),
        "self" => from.clone(),
        _ => [from, std::slice::from_ref(first)].concat(),
    };
    let imported = modules[from].names.get(first).filter(|target| target[0] != *first);
    match (modules.get_key_value(&next), imported) {
        (Some((next, _)), _) => resolve(modules, next, rest),
        (None, Some(target)) => resolve(modules, from, &[target, rest].concat()),
        (None, None) => from,
    }
}

fn read(text: &str) -> Result<Module> {
    let mut module = Module::default();
    for item in syn::parse_file(text)?.items {
        match item {
            Item::Use(import) => {
                let mut names = Vec::new();
                flatten(&import.tree, &[], &mut names);
                if matches!(import.vis, Visibility::Inherited) {
                    module.needs.extend(names.iter().map(|name| name.1.clone()));
                }
                module.names.extend(names);
            }
            // A module in the same file holds its tests.
            Item::Mod(_) => {}
            other => collect_paths(other.into_token_stream(), &mut module.needs),
        }
    }
    // A lone word is a local's name, unless it was imported.
    module
        .needs
        .retain(|path| path.len() > 1 || path.iter().any(|name| module.names.contains_key(name)));
    Ok(module)
}

fn flatten(tree: &UseTree, above: &[String], names: &mut Vec<(String, Path)>) {
    let with = |name: &syn::Ident| [above, &[name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flatten(&path.tree, &with(&path.ident), names),
        UseTree::Group(group) => group.items.iter().for_each(|tree| flatten(tree, above, names)),
        UseTree::Name(name) if name.ident == "self" => {
            names.push((above[above.len() - 1].clone(), above.into()))
        }
        UseTree::Name(name) => names.push((name.ident.to_string(), with(&name.ident))),
        UseTree::Rename(name) => names.push((name.rename.to_string(), with(&name.ident))),
        UseTree::Glob(_) => names.push(("*".into(), above.into())),
    }
}

/// By tokens, so that paths inside macros are found too.
fn collect_paths(tokens: TokenStream, paths: &mut Vec<Path>) {
    let (mut path, mut colons) = (Path::new(), 0);
    for token in tokens {
        if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
            colons += 1;
            continue;
        }
        if std::mem::take(&mut colons) != 2 {
            paths.push(std::mem::take(&mut path));
        }
        match token {
            TokenTree::Ident(name) => path.push(name.to_string()),
            TokenTree::Group(group) => collect_paths(group.stream(), paths),
            _ => {}
        }
    }
    paths.push(path);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_circle_is_found_through_a_re_export_and_a_macro() {
        let count = |last: &str| {
            let sources = [
                ("lib.rs", "mod a; mod b;"),
                ("a/mod.rs", "mod inner; pub use inner::A;"),
                ("a/inner.rs", "use crate::b::{self}; pub struct A(b::B);"),
                ("b.rs", last),
            ];
            circles(&sources.map(|(file, text)| (file.into(), text.into()))).unwrap().len()
        };
        assert_eq!(count("use std::fmt; pub struct B;"), 0);
        assert_eq!(count("use super::a::A; pub struct B;"), 1);
        assert_eq!(count("pub struct B; record!(crate::a::A);"), 1);
    }
}
