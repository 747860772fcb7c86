//! Data files. The ending of a file's name picks its format, and each format is a pair of functions over bytes.

mod csv;
mod npy;
mod png;
pub(crate) mod text;

use std::borrow::Cow;
use std::path::Path;

pub(crate) use self::csv::{Column, CsvOptions};
use crate::data::{Data, ElementType};
use crate::error::{Error, Result};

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

    /// Reads a file of `element`s. The shape that the job declares, if any, settles what the file leaves open.
    pub(crate) fn decode(
        self,
        bytes: Vec<u8>,
        element: &ElementType,
        shape: Option<&[usize]>,
        csv: &CsvOptions,
    ) -> Result<Data> {
        match self {
            Self::Npy => npy::decode(&bytes, element),
            Self::Csv { .. } => csv::decode(bytes, element, shape, csv),
            Self::Png => png::decode(&bytes, element, shape),
            Self::Raw => Data::from_bytes(element, bytes),
        }
    }

    /// Finds out, before a long run, whether `data` can be saved in this format.
    pub(crate) fn check(self, data: &Data) -> Result<()> {
        match self {
            Self::Npy => npy::component(data.element()).map(drop),
            Self::Png => png::Picture::of(data).map(drop),
            Self::Csv { .. } | Self::Raw => Ok(()),
        }
    }
}

impl Data {
    /// The contents of a file that holds it, in the format that the name gives.
    #[doc(hidden)]
    pub fn encode(&self, name: &Path) -> Result<Cow<'_, [u8]>> {
        Ok(match Format::of(name)? {
            Format::Npy => npy::encode(self)?.into(),
            Format::Csv { separator } => csv::encode(self, separator).into_bytes().into(),
            Format::Png => png::encode(self)?.into(),
            Format::Raw => self.bytes().into(),
        })
    }
}
