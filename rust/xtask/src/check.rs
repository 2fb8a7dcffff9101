//! Formatters, linters and the whole test run.

use crate::addon::{self, Profile};
use crate::engine::Engine;
use crate::process::{self, announce, cargo, run};
use crate::stage::{self, Stage};
use crate::{audit, files, imports, log, package, python, suites};
use anyhow::Result;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

pub fn everything() -> Result<()> {
    lint()?;
    announce("Running the Rust tests");
    run(cargo().args(["test", "--workspace", "--exclude", "mien"]))?;
    script_types()?;
    suites::run(&Stage::prepare(Profile::Test)?, "", "")?;
    package::trial::run()
}

pub fn format() -> Result<()> {
    run(cargo().args(["fmt", "--all"]))?;
    run(&mut on_all_scripts("gdformat")?)
}

pub fn lint() -> Result<()> {
    announce("Checking format and lints");
    run(cargo().args(["fmt", "--all", "--check"]))?;
    run(on_all_scripts("gdformat")?.arg("--check"))?;
    run(&mut on_all_scripts("gdlint")?)?;
    imports::require_no_circles()?;
    audit::offline()?;
    run(cargo().args(["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"]))
}

fn scripts_in(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    let files = files::list(&folder).into_iter();
    files.filter(|file| files::has_extension(file, "gd")).map(move |file| folder.join(file))
}

fn on_all_scripts(tool: &str) -> Result<Command> {
    let root = files::workspace();
    let demos =
        stage::demo_folders()?.into_iter().map(|name| root.join("godot_project").join(name));
    let folders = demos.chain([root.join("addons"), root.join("tests")]);
    let mut command = Command::new(python::tool(tool)?);
    command.current_dir(&root).args(folders.flat_map(scripts_in));
    Ok(command)
}

/// Compiles each script outside the tests in the demo project, where an untyped one is an error.
fn script_types() -> Result<()> {
    let engine = Engine::find()?;
    let project = files::workspace().join("godot_project");
    addon::install(Profile::Test, &project)?;
    engine.import(&project)?;
    announce("Checking GDScript types");
    for script in scripts_in(project.clone()) {
        let mut command = engine.command(&project);
        command.args(["--headless", "--check-only", "--script"]).arg(script);
        log::require_clean(&process::capture(command, Duration::from_secs(60))?)?;
    }
    Ok(())
}
