//! `include`: gathers a scene file and those that it names into one document.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::source::Source;
use crate::assets::{
    document::{
        Dialect, Reader, Value,
        form::{COUNT, TEXT},
        parse_toml,
    },
    error::{Cause, Fault, Result},
    limits,
    loader::{Loader, check_length, extension},
};

/// The newest version of the format.
const VERSION: u32 = 1;

pub struct Gathered {
    /// With no `include` or `version` left in it.
    pub document: Value,
    /// In the order read: each after those that it includes.
    pub included: Vec<Source>,
    /// Whether the scene file itself has no key.
    pub is_blank: bool,
}

/// `text` is of the file at `path`, and its paths start at `folder`. An included file that is
/// among the `given` is not read from the disk.
pub fn gather(
    loader: &mut Loader,
    text: &str,
    path: &Path,
    folder: &Path,
    given: &[Source],
) -> Result<Gathered> {
    let own = parse_toml(text, None)?;
    let is_blank = own.entries().is_empty();
    let mut gatherer = Gatherer {
        loader,
        given,
        document: Value::table(Vec::new()),
        included: Vec::new(),
        open: vec![identity(path)],
        seen: HashSet::new(),
        bytes: text.len() as u64,
    };
    gatherer.add(own, folder)?;
    Ok(Gathered { document: gatherer.document, included: gatherer.included, is_blank })
}

struct Gatherer<'a> {
    loader: &'a mut Loader,
    given: &'a [Source],
    document: Value,
    included: Vec<Source>,
    /// The chain of files whose includes are being read.
    open: Vec<PathBuf>,
    /// A file that two others include is read once.
    seen: HashSet<PathBuf>,
    bytes: u64,
}

impl Gatherer<'_> {
    fn add(&mut self, mut file: Value, folder: &Path) -> Result {
        let root = Reader::new(&file, String::new(), Dialect::SceneFile)?;
        check_version(&root)?;
        let names = match root.value("include").and_then(Value::items) {
            Some(_) => root.require_list("include", TEXT)?,
            None => root.get("include", TEXT)?.into_iter().collect(),
        };
        for name in names {
            self.include(&folder.join(&*name)).map_err(|fault| root.at("include", fault))?;
        }
        file.remove("include");
        file.remove("version");
        let earlier = std::mem::replace(&mut self.document, Value::table(Vec::new()));
        self.document = file.including(earlier);
        Ok(())
    }

    fn include(&mut self, path: &Path) -> Result {
        let identity = identity(path);
        if self.open.contains(&identity) {
            let message = format_args!("{} would include itself", path.display());
            return Err(Fault::malformed(message));
        }
        if !self.seen.insert(identity.clone()) {
            return Ok(());
        }
        if self.seen.len() > limits::INCLUDES {
            let message = format!("more than {} files are included", limits::INCLUDES);
            return Err(Cause::TooLarge(message).into());
        }
        if extension(path) != "toml" {
            let message = "only a .toml file can be included; a model is an [[object]]'s `mesh`";
            return Err(Fault::unsupported(message).in_file(path).into());
        }
        let source = match self.given.iter().find(|source| source.path == path) {
            Some(source) => source.clone(),
            None => Source::load(self.loader, path)?,
        };
        self.bytes += source.text.len() as u64;
        check_length("the text of all the files", self.bytes, limits::SCENE_FILE_BYTES)?;

        self.open.push(identity);
        let file = parse_toml(&source.text, Some(Arc::new(path.to_owned())));
        let added = file.and_then(|file| self.add(file, path.parent().unwrap_or(path)));
        added.map_err(|fault| fault.in_file(path))?;
        self.open.pop();
        self.included.push(source);
        Ok(())
    }
}

/// The same for every way of writing one file's path.
fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn check_version(root: &Reader<'_>) -> Result {
    match root.get("version", COUNT)?.unwrap_or(VERSION) {
        0 => Err(root.invalid("version", VERSION)),
        1..=VERSION => Ok(()),
        newer => {
            let message = format!(
                "this file is of version {newer}, which needs a newer zonelight; \
                 this one reads version {VERSION}"
            );
            Err(root.at("version", Fault::unsupported(message)))
        }
    }
}
