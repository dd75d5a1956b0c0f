//! An `[[object]]`'s `clip` and `time`.

use crate::assets::{
    blueprint::{Blueprint, Clip, Pose},
    document::{Data, Reader, excerpt, form::NUMBER},
    error::Result,
};

/// The pose that the table asks of a model, if it names a clip.
pub fn read_pose(table: &Reader<'_>, blueprint: &Blueprint) -> Result<Option<Pose>> {
    let Some(value) = table.value("clip") else {
        return table.forbid(&["time"], "there is no clip").map(|()| None);
    };
    let clips = &blueprint.clips;
    let clip = match &value.data {
        Data::Text(name) => clips.iter().find(|clip| clip.name() == Some(name)),
        Data::Integer(index) => usize::try_from(*index).ok().and_then(|index| clips.get(index)),
        _ => None,
    };
    let clip = clip.ok_or_else(|| table.invalid("clip", choices(clips)))?;
    let seconds = table.get("time", NUMBER)?.unwrap_or(0.0);
    if !(seconds >= 0.0 && seconds.is_finite()) {
        return Err(table.invalid("time", "finite, and not negative"));
    }
    let mut pose = blueprint.rest_pose();
    clip.sample(seconds, &mut pose);
    Ok(Some(pose))
}

fn choices(clips: &[Clip]) -> String {
    const MOST_NAMES: usize = 12;
    let Some(last) = clips.len().checked_sub(1) else {
        return "left out, since the model has no animation".into();
    };
    let mut names = clips.iter().filter_map(Clip::name).map(|name| format!("`{}`", excerpt(name)));
    let mut listed: Vec<_> = names.by_ref().take(MOST_NAMES).collect();
    listed.extend(names.next().map(|_| "and more".into()));
    match &listed[..] {
        [] => format!("a clip's index, from 0 to {last}"),
        _ => format!("a clip's index, from 0 to {last}, or its name: {}", listed.join(", ")),
    }
}
