//! Reading a take's rows, as the app or a spreadsheet saved them.

use super::timecode::{self, Timecode};
use super::{Column, MAX_TAKE_BYTES, Take, TakeError, TakeOptions};
use crate::Shape::{JawLeft, JawRight, MouthLeft, MouthRight};
use crate::{Movement, names};
use csv::StringRecord;
use std::borrow::Cow;

/// How far down the header is looked for.
const MAX_TITLE_LINES: usize = 100;
const MAX_COLUMNS: usize = 1024;
/// Weights overshoot 1 a little and angles are radians. Beyond these, a number was misread.
const MAX_WEIGHT: f32 = 2.0;
const MAX_ANGLE: f32 = 7.0;

struct Header {
    names: StringRecord,
    timecode: usize,
    count: Option<usize>,
    /// Each with its place in a row.
    columns: Vec<(usize, Column)>,
}

impl Take {
    pub fn read(bytes: &[u8], options: TakeOptions) -> Result<Self, TakeError> {
        if bytes.len() > MAX_TAKE_BYTES {
            return Err(TakeError::TooLarge);
        }
        read(bytes, options)
    }
}

fn read(bytes: &[u8], options: TakeOptions) -> Result<Take, TakeError> {
    let text = decode(bytes);
    let (header_line, start, delimiter) = find_header(&text).ok_or(TakeError::NoHeader)?;
    let mut rows = Rows::new(&text[start..], delimiter, header_line);
    let mut row = StringRecord::new();
    rows.next(&mut row);
    let fault = |line| move |cause| TakeError::Line { line, cause };
    let header = Header::new(row.clone(), options).map_err(fault(header_line))?;

    let (mut codes, mut has_face, mut values) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(line) = rows.next(&mut row) {
        let is_comment = row.get(0).is_some_and(|cell| cell.starts_with('#') && row.len() == 1);
        if is_comment || row.iter().all(str::is_empty) || row == header.names {
            continue;
        }
        codes.push(header.timecode(&row, line).map_err(fault(line))?);
        has_face.push(header.values(&row, &mut values).map_err(fault(line))?);
    }
    let times = timecode::to_times(&codes, options.frame_rate)?;
    let columns = header.columns.into_iter().map(|(_, column)| column).collect();
    Ok(Take { columns, times, has_face, values })
}

/// Only ASCII matters in a take, so any 8-bit encoding may be read as UTF-8.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=127, 0, _, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest),
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// The header's line number, where it starts, and the delimiter that makes it a header.
fn find_header(text: &str) -> Option<(usize, usize, u8)> {
    let mut start = 0;
    for (line, number) in text.split_inclusive('\n').zip(1..=MAX_TITLE_LINES) {
        for delimiter in *b",;\t|" {
            let cells = || line.split(char::from(delimiter)).take(MAX_COLUMNS);
            if cells().any(|cell| is_named(cell, "timecode"))
                && cells().any(|cell| names::recognise(cell).is_some())
            {
                return Some((number, start, delimiter));
            }
        }
        start += line.len();
    }
    None
}

fn is_named(cell: &str, name: &str) -> bool {
    let letters = cell.chars().filter(|letter| letter.is_alphanumeric());
    letters.map(|letter| letter.to_ascii_lowercase()).eq(name.chars())
}

/// Records with their line numbers, which the `csv` crate gives wrongly after an empty line.
struct Rows<'a> {
    reader: csv::Reader<&'a [u8]>,
    text: &'a [u8],
    line: usize,
    counted_bytes: usize,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, delimiter: u8, line: usize) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        let text = text.as_bytes();
        Self { reader: builder.from_reader(text), text, line, counted_bytes: 0 }
    }

    fn next(&mut self, row: &mut StringRecord) -> Option<usize> {
        let from = self.reader.position().byte() as usize;
        // Valid text in memory, in rows of any length, cannot fail to read.
        self.reader.read_record(row).ok().filter(|&has_row| has_row)?;
        let start = from + self.text[from..].iter().take_while(|&&byte| byte == b'\n').count();
        self.line += self.text[self.counted_bytes..start].iter().filter(|&&b| b == b'\n').count();
        self.counted_bytes = start;
        Some(self.line)
    }
}

impl Header {
    fn new(names: StringRecord, options: TakeOptions) -> Result<Self, String> {
        if names.len() > MAX_COLUMNS {
            return Err(format!("there are over {MAX_COLUMNS} columns. Remove the unused ones"));
        }
        let mut columns: Vec<(usize, Column)> = Vec::new();
        for (place, name) in names.iter().enumerate() {
            let Some(column) = column(name, options) else { continue };
            if let Some(&(first, _)) = columns.iter().find(|(_, other)| *other == column) {
                let first = &names[first];
                return Err(format!("columns {first:?} and {name:?} are the same. Remove one"));
            }
            columns.push((place, column));
        }
        let places =
            |name| (0..names.len()).filter(|&place| is_named(&names[place], name)).collect();
        let (timecodes, counts): (Vec<_>, Vec<_>) = (places("timecode"), places("blendshapecount"));
        let [timecode] = timecodes[..] else {
            return Err("there must be exactly one Timecode column. Correct the header".into());
        };
        Ok(Self { timecode, count: counts.first().copied(), columns, names })
    }

    fn timecode(&self, row: &StringRecord, line: usize) -> Result<Timecode, String> {
        let cell = row.get(self.timecode).unwrap_or("");
        Timecode::parse(cell, line).ok_or_else(|| {
            let cure = "Remove the row, or have the spreadsheet keep the column as text";
            format!("{} is not a timecode like 13:05:59:30.250. {cure}", quoted(cell))
        })
    }

    /// Adds the row's values, and tells whether it shows a face.
    fn values(&self, row: &StringRecord, values: &mut Vec<f32>) -> Result<bool, String> {
        if self.count.and_then(|place| number(row.get(place)?)) == Some(0.0) {
            values.extend(self.columns.iter().map(|_| 0.0));
            return Ok(false);
        }
        let (found, wanted) = (filled_length(row), filled_length(&self.names));
        if row.len() < wanted || found > self.names.len() {
            let cure = match found > wanted {
                true => "With decimal commas, separate the cells by semicolons",
                false => "Complete or remove the row",
            };
            return Err(format!("the row has {found} cells and the header {wanted}. {cure}"));
        }
        for &(place, column) in &self.columns {
            let limit = if matches!(column, Column::Head(_)) { MAX_ANGLE } else { MAX_WEIGHT };
            let (name, cell) = (&self.names[place], row.get(place).unwrap_or(""));
            values.push(number(cell).filter(|value| value.abs() <= limit).ok_or_else(|| {
                let cure = "Correct it, or import the original with a point as the decimal mark";
                format!("{name} is {}, not a number from -{limit} to {limit}. {cure}", quoted(cell))
            })?);
        }
        Ok(true)
    }
}

fn filled_length(row: &StringRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell.is_empty()).count()
}

fn column(name: &str, options: TakeOptions) -> Option<Column> {
    let axes = ["headyaw", "headpitch", "headroll"];
    if let Some(axis) = axes.iter().position(|axis| is_named(name, axis)) {
        return Some(Column::Head(axis));
    }
    Some(Column::Weight(match names::recognise(name)?.movement {
        Movement::Shape(shape @ (JawLeft | JawRight | MouthLeft | MouthRight))
            if options.swap_sideways =>
        {
            Movement::Shape(shape.twin())
        }
        movement => movement,
    }))
}

/// No value in a take reaches a thousand, so a comma can only be a decimal mark.
fn number(cell: &str) -> Option<f32> {
    cell.parse().ok().or_else(|| {
        let plain = cell.trim_start_matches('\'').replace(',', ".").replace('\u{2212}', "-");
        match plain.strip_suffix('%') {
            Some(percent) => percent.trim_end().parse().ok().map(|value: f32| value / 100.0),
            None => plain.parse().ok(),
        }
    })
}

fn quoted(cell: &str) -> String {
    format!("{:?}", cell.chars().take(40).collect::<String>())
}
