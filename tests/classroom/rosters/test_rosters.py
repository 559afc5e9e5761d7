from pathlib import Path

import pytest

from puzzledrop.classroom.rosters import reading
from puzzledrop.errors import CommandError

EXPORTS = Path(__file__).parents[2] / "cases" / "rosters"


def read(roster, *name_columns, id_column=None):
    if isinstance(roster, Path):
        roster = roster.read_bytes()
    if isinstance(roster, str):
        roster = roster.encode()
    return reading.read_roster(roster, name_columns, id_column)


def names(roster):
    return [entry.name for entry in roster.entries]


def ids(roster):
    return [list(entry.ids.items()) for entry in roster.entries]


@pytest.mark.parametrize(
    ("roster", "expected"),
    [
        (" Ann  Lee \r\n\r\n李 雷\r\n".encode("utf-16"), ["Ann Lee", "李 雷"]),
        ('Name\n"Lee, ""Ann"""\nRoe, Bob', ['Lee, "Ann"', "Roe, Bob"]),
        ("\ufeffsep=;\nClass 7b;\nid;NAME \n1;Lee, Ann\n;\n2;A\u030asa\n", ["Lee, Ann", "Åsa"]),
        ("Lee, Ann\nStudent, Test\nRoe, Bob", ["Lee, Ann", "Student, Test", "Roe, Bob"]),
        ("Ann\nBob", ["Ann", "Bob"]),
        ("Ann;\nBob;\n;", ["Ann", "Bob"]),
        ("Smith, Ann\nRoe, Bob", ["Smith, Ann", "Roe, Bob"]),
        ("Pupil 1\nPupil 2\nPupil 3", ["Pupil 1", "Pupil 2", "Pupil 3"]),
        ("name\nCher\nAnn Lee\nBob Roe", ["Cher", "Ann Lee", "Bob Roe"]),
        ("name\nAnn\nName\nBob", ["Ann", "Bob"]),
        ("姓名\n李雷\n韩梅梅", ["李雷", "韩梅梅"]),
        ("NOM;Prenom\nAulne;Anne", ["Anne Aulne"]),
        ("Nombre,Apellido(s)\nAna,Aliso Paz", ["Ana Aliso Paz"]),
        ("Фамилия\tИмя\nОльхова\tАнна", ["Анна Ольхова"]),
        ("Name,First name\nAnn Lee,Ann", ["Ann Lee"]),
        ("Name,House\nAnn Lee,Red", ["Ann Lee"]),
        ("Name,Points,Class\nAnn,3,Red", ["Ann"]),
        ("Student,Name\n4711,Ann", ["Ann"]),
        ("Last Name,First Name,Email Address,Quiz\nPoints,,,10\nLee,Ann,a@x.org,7", ["Ann Lee"]),
        (",name\n0,Ann\n1,Bob", ["Ann", "Bob"]),
        ("Class,7b\nName,Points\nAnn,3", ["Ann"]),
        ("Students,7b\nName,Email\nAnn,a@x.org", ["Ann"]),
        ("Students,7b\nName,Points\nAnn,3", ["Ann"]),
        ("name,email\nNamn,E-post\nAnn,a@x.org", ["Ann"]),
        ("name,surname\nAnn Lee,Lee", ["Ann Lee"]),
        ("name,notes\nAnn,late\nBob,", ["Ann", "Bob"]),
        ("name, house\nAnn Lee, Red", ["Ann Lee"]),
        ("name,link,Student,ID\nAnn,x,Ann,1", ["Ann"]),
        ("Name, Vorname;Klasse\nErle, Anna;7b", ["Erle, Anna"]),
        ("Voornaam;Tussenvoegsel;Achternaam\nJan;de;Els\nJan;;Els", ["Jan de Els", "Jan Els"]),
        ("Ann\nBob B.\nBob C.", ["Ann", "Bob B.", "Bob C."]),
        ("name,id\nAnn,N/A\nBob,-\nCy,3", ["Cy"]),
        (EXPORTS / "canvas.csv", ["Alder, Ann", "Birch, Bo"]),
        (EXPORTS / "german-name-vorname.csv", ["Anna Erle", "Jörg Birke"]),
        (EXPORTS / "github-classroom-linked.csv", ["Ann Alder", "Bo Birch"]),
        (EXPORTS / "moodle-participants.csv", ["Ann Alder", "Bo Birch"]),
        (EXPORTS / "same-name.csv", ["Ann Alder", "Ann Alder"]),
        (EXPORTS / "swedish-namn.csv", ["Åsa Al", "Bo Björk"]),
    ],
)
def test_a_roster_is_read_as_it_was_saved(roster, expected):
    assert names(read(roster)) == expected


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        ("Åsa\nBob\n\na\u030asa \n", "Lines 1 and 4 both"),
        ("name,id\nAnn,1\n,2", "Line 3 of the roster has no name"),
        ("first,last\nAnn,Lee", 'no `name`.*"first", "last".*--name-column'),
        ("Ann\nÅsa".encode("cp1252"), "Line 2 of the roster is not in UTF-8"),
        ("name\n", "this has 0"),
        ("", "this has 0"),
        ("name\nTotal boys", "this has 0.*Line 2.*add an initial"),
        (EXPORTS / "excel-1252.csv", 'Windows-1252.*"CSV UTF-8"'),
        ("Name;Taufname\nErle;Anna", '"Name", "Taufname".*--name-column'),
        ("Last name,Email\nLee,a@x.org", "--name-column"),
        ("Wer,Rolle\nAnn,Student\nBob,Student", '"Wer", "Rolle".*--name-column'),
        ("Ann Lee,Student\nBob Roe,Student", "put a header above it"),
        ("Ann Lee,Student,a@x.org\nBob Roe,Teacher,b@x.org", "put a header above it"),
        ("Igama\nAnn Lee\nBob Roe", "may be a header.*--name-column"),
        ("Nombre del alumno\nAna\nBea", "may be a header.*--name-column"),
        ("Year 7\nAnn Lee\nBob Roe", "may be a header.*--name-column"),
        ("Spring term\nName\nAnn Lee", "Line 2.*--name-column"),
        ("name,id\nAnn,7\nBob,7", 'Lines 2 and 3 both have "7"'),
        ("name,email\nAnn,A@x.org\nBob,a@x.org", "Lines 2 and 3 both"),
        ("id,name\n7,Lee, Ann", "Line 2 of the roster has more columns"),
        ('name,note\nAnn,"late\nBob,', "broken CSV"),
        (b"PK\x03\x04\x14\x00[Content_Types].xml", 'workbook.*"CSV UTF-8"'),
        ("A" * 201, "over 200 characters"),
    ],
)
def test_a_roster_is_refused_with_the_cause(roster, cause):
    with pytest.raises(CommandError, match=cause):
        read(roster)


def test_canvas_keeps_what_its_import_needs_and_names_the_rows_left_out():
    roster = read(EXPORTS / "canvas.csv")
    assert ids(roster)[0] == [("id", "11"), ("sis user id", "S11"), ("sis login id", "aalder")]
    assert roster.entries[0].columns == {
        "Student": "Alder, Ann",
        "ID": "11",
        "SIS User ID": "S11",
        "SIS Login ID": "aalder",
        "Section": "7B",
    }
    remarks = " ".join(roster.remarks)
    assert 'Line 3, "Points Possible", is left out' in remarks
    assert 'Line 6, "Student, Test", is left out' in remarks
    assert 'Names are taken from "Student".' in remarks


@pytest.mark.parametrize(
    "top", ["Ann\nBob", "name\nAnn\nBob", "name,id\nAnn,1\nBob,2", "id,name\n1,Ann\n2,Bob"]
)
@pytest.mark.parametrize(
    "last",
    ["Total,6", "Total: 6", "Average", "Sum: 6", "GESAMT (6)", "6 pupils", "7,Class average"],
)
def test_a_row_of_totals_is_left_out_and_named(top, last):
    roster = read(f"{top}\n{last}")
    assert names(roster) == ["Ann", "Bob"]
    assert "is a row of totals" in roster.remarks[0]
    assert not roster.may_lack_a_pupil


@pytest.mark.parametrize("form", ["Ann\nBob\n{}", "name,id\nAnn,1\nBob,2\n{},3"])
@pytest.mark.parametrize(
    "name",
    [
        "Total boys",
        "Girls total",
        "Average mark",
        "Mean mark",
        "Class size: 3",
        "Absent: 2",
        "Std dev",
        "12",
        "%",
        "Sum In",
        "Suma 2",
    ],
)
def test_a_name_that_reads_like_a_total_is_left_out_until_it_has_an_initial(form, name):
    roster = read(form.format(name))
    assert names(roster) == ["Ann", "Bob"]
    assert "add an initial" in roster.remarks[0]
    assert roster.may_lack_a_pupil
    assert names(read(form.format(f"{name} K."))) == ["Ann", "Bob", f"{name} K."]


def test_a_class_may_go_by_numbers():
    assert names(read("name\n11\n12")) == ["11", "12"]


def test_a_pupil_whose_name_has_a_word_for_a_total_stays():
    assert names(read("name\nMean Sok\nCount Basie")) == ["Mean Sok", "Count Basie"]
    assert names(read("last name,first name\nSum,Amy\nAntal,Eva")) == ["Amy Sum", "Eva Antal"]
    assert names(read("last name,first name,id\nDate,Kei,7")) == ["Kei Date"]
    assert names(read("group,name\nPupils,Ann\nAverage,Bob")) == ["Ann", "Bob"]


def test_an_average_may_be_a_letter():
    assert names(read("name,grade\nAnn,A\nAverage,B")) == ["Ann"]


@pytest.mark.parametrize(
    "roster",
    [
        "name,id\nAnn,1\nBob,-",
        "name\nMean\nBob",
        "Ann\nBob\nSuma",
        "id,name\n1,Ann\n2,Antal",
        "Ann,1\nname,id\nBob,2",
        "Ann,\nname,id\nBob,2",
        "Amy House,1\nname,id\nBob,2",
        "Pupil 1,1\nname,id\nPupil 2,2",
        "last name,first name,email\nDate,Ken,\nLee,Ann,a@x.org",
        "last name,first name\nSomme,Jean\nLee,Ann",
        "name,role\nNimi,Student\nAnn Lee,Student",
    ],
)
def test_a_row_that_may_be_a_pupil_gets_a_remedy(roster):
    assert read(roster).may_lack_a_pupil
    assert "If it is a pupil" in read(roster).remarks[0]


@pytest.mark.parametrize(
    "roster",
    [
        EXPORTS / "canvas.csv",
        "Class,7b\nid,name\n1,Ann\nSum,1",
        "Teacher: Jo Roe\nid,name\n1,Ann",
        "last name,first name,id,Quiz\nDate,,,5 Jan\nPoints,,,10\nLee,Ann,1,7",
    ],
)
@pytest.mark.parametrize("id_column", [None, "id"])
def test_titles_and_the_rows_that_canvas_adds_need_no_remedy(roster, id_column):
    assert not read(roster, id_column=id_column).may_lack_a_pupil


def test_a_plain_list_has_no_ids_or_columns():
    assert read("Ann").entries == (reading.RosterEntry("Ann", {}, {}),)


def test_an_address_is_an_id_under_any_header():
    roster = read("Name,Imeyili\nAnn,Ann@X.org")
    assert ids(roster) == [[("email", "ann@x.org")]]
    assert roster.entries[0].columns == {"Name": "Ann", "Imeyili": "Ann@X.org"}


def test_a_teachers_address_is_no_id():
    assert ids(read("Name,Teacher's e-mail\nAnn,roe@x.org")) == [[]]


def test_siblings_who_share_an_address_may_be_told_apart_by_name():
    roster = read("name,email\nAnn,a@x.org\nBob,a@x.org", id_column="name")
    assert names(roster) == ["Ann", "Bob"]
    assert ids(roster) == [[], []]


def test_siblings_may_share_an_address_if_they_have_ids():
    roster = read("name,email,id\nAnn,a@x.org,7\nBob,a@x.org,9")
    assert ids(roster) == [[("id", "7")], [("id", "9")]]


def test_a_pupil_who_has_not_linked_a_github_account_stays():
    roster = read("identifier,github_username,github_id,name\nAnn,ann,71,cat\nBob,,,")
    assert ids(roster) == [[("github_id", "71"), ("identifier", "Ann")], [("identifier", "Bob")]]


def test_small_numbers_are_ids_too():
    entries = reading.read_roster(b"id,name\n2,Ann\n1,Ann").entries
    assert [entry.ids for entry in entries] == [{"id": "2"}, {"id": "1"}]


def test_the_options_name_any_columns():
    roster = read("Isibongo;Igama;Kodi\nLee;Ann;k7", "igama", "Isibongo", id_column="Kodi")
    assert names(roster) == ["Ann Lee"]
    assert ids(roster) == [[("kodi", "k7")]]
    assert names(read("Igama\nAnn Lee\nBob Roe", "Igama")) == ["Ann Lee", "Bob Roe"]
    with pytest.raises(CommandError, match=r'no column "Kodi" for --id-column.*"name", "id"'):
        read("name,id\nAnn,7", id_column="Kodi")


def test_a_class_has_at_most_a_thousand_pupils():
    pupils = [f"Pupil {number}" for number in range(1001)]
    assert len(read("\n".join(pupils[:1000])).entries) == 1000
    with pytest.raises(CommandError, match="this has 1001"):
        read("\n".join(pupils))


@pytest.mark.parametrize("filler", ["\t", " ", ";", '"', "a,", "\n"])
@pytest.mark.timeout(60)  # a pattern that backtracked would take minutes
@pytest.mark.slow
def test_a_huge_line_is_refused(filler):
    with pytest.raises(CommandError):
        read("name\nx" + filler * 100_000 + "x" * 201)


def test_a_canvas_export_may_have_been_through_another_program():
    roster = read('ID,SIS Login ID,Student\n12.0,ann,"Lee, Ann"\n99.0,0f,"Student, Test"')
    assert ids(roster) == [[("id", "12"), ("sis login id", "ann")]]
