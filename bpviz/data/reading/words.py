"""What the name of a column or a row says about it, in English and Indonesian."""

import re
import unicodedata

_ID = {"id", "nomor", "nomer", "nr", "nim", "nis", "nisn", "nik", "nip", "npm", "uuid", "kode"}
_ID |= {"code", "identifier", "unnamed", "rownames", "serial", "urut"}
_ID_ALONE = {"no", "index", "idx", "row", "rownumber", "baris", "number", "num", "#"}
_CLASS = {"class", "label", "kelas", "species", "spesies", "diagnosis", "diagnosa", "klasifikasi"}
_TARGET = {"target", "output", "keluaran", "outcome", "survived"}
_YEAR = {"year", "tahun", "thn", "yr"}
_KIND_OF_YEAR = {"ajaran", "pelajaran", "akademik", "anggaran", "school", "academic", "fiscal"}
_QUARTER = {"quarter", "qtr", "triwulan", "triw", "tw", "kuartal"}
_PART = {"semester", "smt", "caturwulan", "week", "minggu", "pekan", "period", "periode"}
_TIME = _YEAR | {"month", "bulan", "period", "periode", "day", "hari", "week", "minggu", "ke"}
_TIME |= {"date", "tanggal", "tgl", "time", "waktu", "jam", "pukul", "hour", "timestamp", "t"}
_TIME |= _KIND_OF_YEAR | _QUARTER | _PART | {"bln"}
_DATE = {"date", "tanggal", "tgl", "period", "periode", "month", "bulan"}
_REMARK = {"remark", "remarks", "note", "notes", "comment", "comments", "source", "unit"}
_REMARK |= {"keterangan", "ket", "catatan", "sumber", "satuan"}
_TOTAL = {"total", "jumlah", "jml", "sum", "subtotal", "sub", "grand"}
_AVERAGE = {"rata", "rerata", "average", "mean", "avg", "min", "max", "maks", "minimum", "maximum"}
_AVERAGE |= {"maksimum", "median", "std", "stdev"}


def tidy(text: str) -> str:
    """Text for a reader: single spaces, and nothing that cannot be seen."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def label_key(text: str) -> str:
    """The same for labels that differ only in case, spaces or a final full stop."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold().replace(" ", "").rstrip(".") or text


def name_key(name: str) -> str:
    """The same for Sepal.Length, sepal_length and sepal length."""
    return "".join(filter(str.isalnum, label_key(name))) or name


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def names_an_id(name: str) -> bool:
    words = _words(name)
    numbered = len(words) == 2 and "no" in words  # "No. Peserta", but not "no of rooms"
    return numbered or name_key(name) in _ID_ALONE or bool({words[0], words[-1]} & _ID)


def names_a_name(name: str) -> bool:
    return bool({"nama", "name"} & set(_words(name)))


def names_a_class(name: str) -> bool:
    return _words(name)[0] in _CLASS


def names_the_target(name: str) -> bool:
    return _words(name)[0] in _TARGET or bool(re.fullmatch(r"[yY]_?\d*|.*\([yY]\d*\)", name))


def names_a_year(name: str) -> bool:
    words = set(_words(name)) - _KIND_OF_YEAR
    return len(words) == 1 and words <= _YEAR


def dates_by_year(name: str) -> bool:
    """Also "Tahun lahir" and "Year built", which are inputs rather than a series' years."""
    return names_a_year(name) or _words(name)[0] in _YEAR


def names_a_part_of_a_year(name: str) -> bool:
    return names_a_time(name) and _words(name)[0] in _PART


def mentions_time(text: str) -> bool:
    return bool(set(_words(text)) & _TIME)


def names_a_quarter(name: str) -> bool:
    return _words(name)[0] in _QUARTER


def names_a_time(name: str) -> bool:
    return set(_words(name)) <= _TIME


def names_a_date(name: str) -> bool:
    return set(_words(name)) <= _DATE


def names_a_remark(name: str) -> bool:
    return _words(name)[0] in _REMARK


def names_a_total(text: str) -> bool:
    return set(_words(text)) <= _TOTAL and _words(text) != ["sub"]


def sums_up_periods(text: str) -> bool:
    """Trusted only in a column of periods."""
    summary = starts_a_summary(text) or _words(text)[0] in ("tahunan", "setahun", "annual")
    return summary and not re.match(r"\s*[\d.,]+\s*min", text.lower())  # minutes


def starts_a_summary(text: str) -> bool:
    """Looser than `names_a_total`, and so trusted only at the foot of a table."""
    return _words(text)[0] in _AVERAGE | _TOTAL
