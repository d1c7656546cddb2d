"""What the name of a column or a row says about it, in English and Indonesian."""

import re
import unicodedata

_ID = {"id", "nomor", "nomer", "nr", "nim", "nis", "nisn", "nik", "nip", "npm", "uuid", "kode"}
_ID |= {"code", "identifier", "unnamed", "rownames", "serial", "urut", "ticket", "tiket"}
_ID |= {"telepon", "telp", "phone", "sku", "invoice", "faktur"}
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
_STATISTICS = {
    word: name
    for name, spellings in {
        "total": "total jumlah jml sum subtotal tahunan setahun annual",
        "mean": "rata rerata rataan average mean avg",
        "median": "median",
        "max": "max maks maximum maksimum maksimal tertinggi",
        "min": "min minimum minimal terendah",
        "std": "std stdev stddev standar standard",
    }.items()
    for word in spellings.split()
}
_MAYBE_A_STATISTIC = re.compile(rf"\W*((sub|grand|nilai)\W*)?({'|'.join(_STATISTICS)})", re.I)

REGENCY, PROVINCE, COUNTRY = 1, 2, 3
_REGIONS = {
    REGENCY: r"(kab|kabupaten|kota|regency)\b(?! *$).*|kabupaten|regency",
    PROVINCE: r"(prov|provinsi|propinsi|province)\b.*|aceh|riau|jambi|bengkulu|lampung|banten|bali"
    r"|gorontalo|maluku( utara)?|(dki|di|d i|kep|kepulauan) .*"
    r"|(sumate?ra|jawa|nusa tenggara|kalimantan|sulawesi|papua)( \w+){0,2}",
    COUNTRY: r"((total|jumlah|rata rata) )?(indonesia|nasional|national|i n d o n e s i a)",
}

# How much a column's name says that it is the answer.
_OUTCOME = {"lulus", "kelulusan", "status", "hasil", "result", "keputusan", "decision", "kategori"}
_OUTCOME |= {"category", "churn", "quality", "kualitas", "grade", "predikat", "penyakit", "disease"}
_OUTCOME |= {
    "jenis",
    "kind",
    "type",
    "variety",
    "varietas",
    "play",
    "approved",
    "diterima",
    "layak",
}
_AMOUNT = {"price", "harga", "sales", "penjualan", "rent", "sewa", "salary", "gaji", "yield"}
_AMOUNT |= {"produksi", "production", "rainfall", "hujan", "beban", "load", "charges", "profit"}
_AMOUNT |= {"laba", "demand", "permintaan", "medv", "mpg", "strength", "ipk", "gpa", "akhir"}
_MEASURE = {"hours", "hour", "jam", "age", "umur", "usia", "days", "years", "lama", "dose", "dosis"}
_MEASURE |= {"x", "experience", "pengalaman", "suhu", "temperature", "jarak", "distance", "level"}
_COUNTED = {"responden", "respondent", "sampel", "sample", "pola", "pattern", "data", "obs", "n"}
_COUNTED |= {"siswa", "student", "pasien", "patient", "subject", "subjek", "observation", "case"}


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
    if set(words) & _AMOUNT or words[0] in _TOTAL:  # "Harga tiket"
        return False
    numbered = len(words) == 2 and "no" in words  # "No. Peserta", but not "no of rooms"
    return numbered or name_key(name) in _ID_ALONE or bool({words[0], words[-1]} & _ID)


def names_a_name(name: str) -> bool:
    return bool({"nama", "name"} & set(_words(name)))


def names_a_class(name: str) -> bool:
    return _words(name)[0] in _CLASS


def names_the_target(name: str) -> bool:
    return _words(name)[0] in _TARGET or bool(re.fullmatch(r"[yY]_?\d*|.*\([yY]\d*\)", name))


def names_an_outcome(name: str) -> bool:
    return bool(set(_words(name)) & (_OUTCOME | _CLASS | _TARGET)) and "kelamin" not in _words(name)


def names_an_amount(name: str) -> bool:
    """One that people often predict, though it may as well be an input."""
    return bool(set(_words(name)) & _AMOUNT)


def names_a_measure(name: str) -> bool:
    return bool(set(_words(name)) & _MEASURE)


def names_what_is_counted(name: str) -> bool:
    return _words(name)[0] in _COUNTED


def share_a_word(name: str, other: str) -> bool:
    return any(len(word) > 2 for word in set(_words(name)) & set(_words(other)) - {"column"})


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


def statistic(text: str) -> str | None:
    """What a row that begins like this may hold: "total", "mean", "max", …"""
    if not _MAYBE_A_STATISTIC.match(text):  # also for "5 min"
        return None
    return next(filter(None, map(_STATISTICS.get, _words(text)[:2])), None)


def is_a_statistic(text: str) -> bool:
    return set(_words(text)) <= {*_STATISTICS, "nilai", "deviasi", "deviation"}


def starts_a_footnote(text: str) -> bool:
    return text.startswith("*") or _words(text)[0] in _REMARK | {"legend", "sources", "nb"}


def titles_a_table(text: str) -> bool:
    return bool(
        re.search(r"(?i)\b(tabel|table|\w*normali[sz]\w+|skala|scaled|transformasi)\b", text)
    )


def region_level(text: str) -> int:
    """Of a region, or of a heading over regions. 0 if it is none that is known."""
    name = " ".join(_words(text))
    return next((level for level, known in _REGIONS.items() if re.fullmatch(known, name)), 0)
