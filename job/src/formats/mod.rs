//! Data files. The ending of a file's name picks its format, and each format is a pair of functions over bytes.

mod csv;
mod npy;
mod png;

use std::fs;
use std::path::Path;

pub(crate) use self::csv::{Column, CsvOptions};
use crate::{Data, ElementType, Error, Result, write_whole};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Npy,
    Csv { separator: char },
    Png,
    Raw,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("npy") => Ok(Self::Npy),
            Some("csv") => Ok(Self::Csv { separator: ',' }),
            Some("tsv" | "txt") => Ok(Self::Csv { separator: '\t' }),
            Some("png") => Ok(Self::Png),
            Some("bin" | "raw" | "dat") => Ok(Self::Raw),
            _ => Err(Error::new(format!("cannot tell the format of {} from its name", path.display()))
                .with_help("end it in .npy, .csv, .tsv, .txt or .png; or in .bin, .raw or .dat for raw bytes")),
        }
    }

    /// Finds out, before a long run, whether `data` can be saved in this format.
    pub(crate) fn check(self, data: &Data) -> Result<()> {
        match self {
            Self::Npy => npy::component(data.element()).map(drop),
            Self::Png => png::Layout::of(data).map(drop),
            Self::Csv { .. } | Self::Raw => Ok(()),
        }
    }
}

/// Reads a file of `element`s. The shape that the job declares, if any, settles what the file leaves open.
pub(crate) fn read(path: &Path, element: &ElementType, shape: Option<&[usize]>, csv: &CsvOptions) -> Result<Data> {
    let format = Format::of(path)?;
    let bytes = fs::read(path).map_err(|error| Error::unreadable(path, &error))?;
    match format {
        Format::Npy => npy::decode(&bytes, element),
        Format::Csv { .. } => csv::decode(bytes, element, shape, csv),
        Format::Png => png::decode(&bytes, element, shape),
        Format::Raw => Data::from_bytes(element, bytes),
    }
    .map_err(|error| error.prefixed(path.display()))
}

impl Data {
    /// Saves it in the format that the name gives. The file appears whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        match Format::of(path)? {
            Format::Npy => write_whole(path, &npy::encode(self)?),
            Format::Csv { separator } => write_whole(path, csv::encode(self, separator).as_bytes()),
            Format::Png => write_whole(path, &png::encode(self)?),
            Format::Raw => write_whole(path, self.bytes()),
        }
    }
}
