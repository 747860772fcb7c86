//! The contents of a buffer: little-endian bytes with an element type and a shape.

mod compare;
mod element;
mod number;

pub use self::compare::Tolerance;
pub use self::element::ElementType;
pub(crate) use self::number::parse_integer;
pub use self::number::{Number, NumberType};
use crate::error::{Error, Result, counted};

/// An array of elements, held as the device sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Data {
    element: ElementType,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Data {
    /// Takes `bytes`, little-endian and with padding, as a list of elements.
    pub fn from_bytes(element: &ElementType, bytes: Vec<u8>) -> Result<Self> {
        if !bytes.len().is_multiple_of(element.size()) {
            let (given, size) = (counted(bytes.len(), "byte"), element.size());
            return Err(Error::new(format!("{given} cannot be split into `{element}` elements of {size} bytes")));
        }
        Ok(Self { element: element.clone(), shape: vec![bytes.len() / element.size()], bytes })
    }

    pub(crate) fn zeroed(element: &ElementType, shape: Vec<usize>) -> Result<Self> {
        let size = shape.iter().fold(element.size() as u128, |size, &axis| size.saturating_mul(axis as u128));
        let limit = spirloom::Device::default().max_buffer_size();
        if size > u128::from(limit) {
            return Err(Error::new(format!("a buffer of {size} bytes is over the device's limit of {limit}")));
        }
        let bytes = usize::try_from(size).ok().and_then(|size| bytemuck::try_zeroed_vec(size).ok());
        let bytes = bytes.ok_or_else(|| Error::new(format!("not enough memory for a buffer of {size} bytes")))?;
        Ok(Self { element: element.clone(), shape, bytes })
    }

    /// Asks `number` for each number in memory order, by its index and type.
    pub(crate) fn generate(
        element: &ElementType,
        shape: Vec<usize>,
        mut number: impl FnMut(usize, NumberType) -> Result<Number>,
    ) -> Result<Self> {
        let mut data = Self::zeroed(element, shape)?;
        let mut index = 0;
        for bytes in data.bytes.chunks_exact_mut(element.size()) {
            for &(offset, ty) in element.fields() {
                number(index, ty)?.store(&mut bytes[offset..]);
                index += 1;
            }
        }
        Ok(data)
    }

    /// The shape in elements of an array that has `shape` in numbers.
    pub(crate) fn shape_of_numbers(element: &ElementType, shape: &[usize]) -> Result<Vec<usize>> {
        let (count, fields) = (shape.iter().product::<usize>(), element.fields().len());
        let mut inner_sizes = shape.iter().rev().scan(1, |size, axis| {
            *size *= axis;
            Some(*size)
        });
        let row = shape.iter().rev().find(|&&axis| axis != 1).filter(|&&row| row < count);
        match (shape, row) {
            ([outer @ .., last], _) if fields > 1 && !outer.is_empty() && *last == fields => Ok(outer.to_vec()),
            ([outer @ .., last], _) if last.is_multiple_of(fields) => Ok([outer, &[last / fields]].concat()),
            // An element may be a matrix.
            (_, Some(&row)) if !row.is_multiple_of(fields) && !inner_sizes.any(|size| size == fields) => {
                Err(Self::regrouping(element, row))
            }
            _ if count.is_multiple_of(fields) => Ok(vec![count / fields]),
            _ => Err(Error::new(format!(
                "{} cannot be split into `{element}` elements of {fields} numbers",
                counted(count, "number")
            ))),
        }
    }

    /// Refuses rows of `width` numbers, which would be cut up or run together to make elements.
    pub(crate) fn regrouping(element: &ElementType, width: usize) -> Error {
        let (found, fields) = (counted(width, "number"), element.fields().len());
        let vector = element.component().map(|ty| format!("{ty}{width}")).filter(|it| ElementType::named(it).is_ok());
        let other = vector.map_or(String::new(), |name| format!("make the buffer's type `{name}`, "));
        Error::new(format!("its rows have {found}, but each `{element}` has {fields}"))
            .with_help(format!("{other}give each row {fields} numbers, or flatten the rows to have them regrouped"))
    }

    /// Gives it the shape that a job declares, which must describe the same array.
    pub(crate) fn reshape(mut self, shape: &[usize]) -> Result<Self> {
        let len = shape.iter().fold(1usize, |len, &axis| len.saturating_mul(axis));
        if len != self.len() {
            let found = counted(self.len(), "element");
            return Err(Error::new(format!("found {found} of `{}`, but the buffer has {len}", self.element)));
        }
        // The same count under other axes is nearly always a width and a height in the wrong order.
        if shape.len() == self.shape.len() && shape != self.shape {
            return Err(Error::new(format!("found the shape {:?}, but the buffer's is {shape:?}", self.shape))
                .with_help("a shape gives the slowest axis first, as in [height, width]"));
        }
        self.shape = shape.to_vec();
        Ok(self)
    }

    /// The type of its elements.
    pub fn element(&self) -> &ElementType {
        &self.element
    }

    /// The number of elements along each axis, slowest first.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.bytes.len() / self.element.size()
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Its bytes: little-endian on every host, padding included.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    /// The numbers of each element.
    pub fn elements(&self) -> impl Iterator<Item = impl Iterator<Item = Number>> {
        self.elements_from(0)
    }

    /// The same from an element on, which must not be past the end.
    pub(crate) fn elements_from(&self, start: usize) -> impl Iterator<Item = impl Iterator<Item = Number>> {
        let (fields, size) = (self.element.fields(), self.element.size());
        self.bytes[start * size..].chunks_exact(size).map(|bytes| fields.iter().map(|&(at, ty)| ty.load(&bytes[at..])))
    }

    /// Every number, in memory order.
    pub fn numbers(&self) -> impl Iterator<Item = Number> {
        self.elements().flatten()
    }
}
