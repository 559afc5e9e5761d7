"""Says what a roster's header means, whatever its case, accents and punctuation."""

import enum
import re
import unicodedata


class Meaning(enum.Enum):
    FULL_NAME = enum.auto()
    NAME = enum.auto()  # the whole name, or the half that the column beside it lacks
    FIRST_NAME = enum.auto()
    LAST_NAME = enum.auto()
    ID = enum.auto()
    EMAIL = enum.auto()
    GROUP = enum.auto()


NAMES = (Meaning.FULL_NAME, Meaning.NAME, Meaning.FIRST_NAME, Meaning.LAST_NAME)

_HEADERS = {
    Meaning.FULL_NAME: """
        full name, student, students, student name, student names, student's name, pupil, pupils,
        pupil name, pupil names, learner, learner name, participant, participant name,
        name of student, first name / last name, first name / surname, last name / first name,
        participants, learners, child, children, vollständiger Name, Name / Vorname, Vorname / Name,
        Nachname / Vorname, Vorname / Nachname, Teilnehmer, Teilnehmer/in, Teilnehmende, Kinder,
        deltagare, deltaker, deelnemer, deelnemers, leerlingen, elever, oppilaat, uczniowie, tanuló,
        žák, participante, participantes, estudiantes, étudiants, alunni, studenti, Schüler,
        Schülerin, Schüler/in, Schülername, nom complet, élève, élèves, étudiant, nom et prénom,
        nom prénom, prénom nom, nombre completo, nombre y apellidos, apellidos y nombre, alumno,
        alumnos, estudiante, nome completo, aluno, alunos, nome e cognome, cognome e nome, studente,
        alunno, volledige naam, leerling, elev, oppilas, imię i nazwisko, nazwisko i imię, uczeń,
        jméno a příjmení, ime i prezime, ad soyad, adı soyadı, öğrenci, họ và tên, họ tên,
        nama lengkap, ФИО, ПІБ, ученик, ονοματεπώνυμο, 姓名, 学生姓名, 學生姓名, 氏名, 성명,
        الاسم الكامل, اسم الطالب, שם מלא""",
    Meaning.NAME: """
        name, names, Namen, nom, noms, nombre, nombres, nome, nomes, naam, namn, navn, nafn, nimi,
        név, nume, jméno, meno, imię, vārds, vardas, isim, nama, pangalan, enw, ainm, izena, tên,
        имя, ім'я, име, όνομα, 名前, 名字, 이름, الاسم, اسم, نام, שם, नाम, নাম, பெயர், ชื่อ""",
    Meaning.FIRST_NAME: """
        first name, first names, given name, given names, forename, student first name, Vorname,
        Rufname, prénom, primeiro nome, voornaam, roepnaam, förnamn, fornavn, etunimi,
        eesnimi, keresztnév, prenume, křestní jméno, adı, nama depan, 名""",
    Meaning.LAST_NAME: """
        last name, surname, family name, student last name, Nachname, Familienname, Zuname,
        nom de famille, apellido, apellidos, primer apellido, segundo apellido, apellido paterno,
        apellido materno, cognoms, sobrenome, apelido, cognome, tussenvoegsel, achternaam,
        efternamn, etternavn,
        efternavn, sukunimi, perekonnanimi, vezetéknév, příjmení, priezvisko, nazwisko, prezime,
        priimek, uzvārds, pavardė, soyad, soyadı, nama belakang, фамилия, прізвище, επώνυμο, 姓,
        성, اسم العائلة, שם משפחה, นามสกุล""",
    Meaning.ID: """
        id, student id, pupil id, user id, id number, student number, student no, SIS user id,
        SIS login id, SIS id, org defined id, github id, username, login, login id, net id, PID,
        UPN, Matrikelnummer, ID-Nummer, Schüler-ID, Anmeldename, Benutzername, numéro étudiant,
        numéro d'identification, número de id, matrícula, matricola, leerlingnummer,
        studentnummer, 学号, 學號, 学籍番号, 학번""",
    Meaning.EMAIL: """
        email, email address, mail, student email, E-Mail-Adresse, courriel, adresse de courriel,
        adresse e-mail, correo, correo electrónico, dirección de correo, endereço de email,
        indirizzo email, e-mailadres, e-post, e-postadress, sähköposti, e-posta, 邮箱,
        メールアドレス, 이메일""",
    Meaning.GROUP: """
        section, group, groups, class, course, team, form, Klasse, Gruppe, Gruppen, Kurs, classe,
        groupe, groupes, clase, grupo, grupos, curso, turma, klas, klass, luokka, klasa, класс,
        班级, github username""",
}

# These hint at a header or a title, but prove nothing: Jina and Ime are also given names.
_HINTS = "jina, ime, ad, emri, first, last, roster, list, liste, lista, Klassenliste"
# A column with one of these words holds no part of the pupil's name, nor their own address.
_OTHER_TOPICS = """
    note, notes, comment, comments, remark, remarks, house, role, status, level, grade, gender, sex,
    language, school, club, room, link, teacher, tutor, coach, mentor, parent, parents, guardian,
    contact, Bemerkung, Geschlecht, Lehrer, Lehrkraft, Eltern, remarque, professeur, profesor"""
# The words of a row of totals. The second lot are people's names too.
_TOTALS = """
    total totals subtotal average averages avg median students pupils summe gesamt insgesamt
    anzahl durchschnitt mittelwert moyenne totaux somme promedio totale totaal gemiddelde totalt
    maximum minimum highest lowest gesamtergebnis klassendurchschnitt medelvarde yhteensa razem
    итого всего 合计 总计 合計 平均 합계"""
_TOTALS_OR_NAMES = "count sum mean summa suma media antal"
_BESIDE_A_TOTAL = "grand class overall number no of in all score grade points enrolled"
_MEASURES = "class overall number score points std stdev deviation variance"
_TITLES = "roster list liste lista klassenliste date year term students pupils"
_ENDINGS = ("name", "namen", "namn", "naam", "navn", "姓名", "氏名")


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    unaccented = re.sub("[\u0300-\u036f]", "", letters)
    return re.findall(r"[^\s_.,:;/()*'\u2019-]+", unaccented)


def _key(header: str) -> str:
    return "".join(_words(header))


def _meanings() -> dict[str, Meaning]:
    meanings: dict[str, Meaning] = {}
    for kind, headers in _HEADERS.items():
        for header in headers.split(","):
            meanings.setdefault(_key(header), kind)
    return meanings


_MEANINGS = _meanings()
_TOTAL_WORDS = set(_words(f"{_TOTALS} {_TOTALS_OR_NAMES}"))
_HINT_KEYS = {_key(hint) for hint in _HINTS.split(",")}
_OTHER_TOPIC_KEYS = {_key(topic) for topic in _OTHER_TOPICS.split(",")}


def meaning(header: str) -> Meaning | None:
    return _MEANINGS.get(_key(header))


def is_other_topic(header: str) -> bool:
    return not _OTHER_TOPIC_KEYS.isdisjoint(_words(header))


def is_total(text: str) -> bool:
    """Says whether the text is such as `Total: 6`, `Class average` or `6 pupils`."""
    words = _letters(text) - set(_BESIDE_A_TOTAL.split())
    return bool(words) and words <= _TOTAL_WORDS


def is_also_a_name(total: str) -> bool:
    return _letters(total) <= {*_TOTALS_OR_NAMES.split(), "grand", "in", "no"}


def may_be_a_total(name: str) -> bool:
    """Says whether the name has a figure after a colon, or a word for a total among others."""
    if re.search(r"[:=] ?\d", name) or _letters(name) & set(_words(f"{_TOTALS} {_MEASURES}")):
        return True
    # `Mean Sok` is written as a name, and `Mean mark` is not.
    first, *others = name.split()
    return is_total(first) and not all(word[0].isupper() for word in others)


def is_a_title(text: str) -> bool:
    """Says whether the text is such as `Class 7b`, with no word that could be a name."""
    words = [word for word in _words(text) if not re.search(r"\d", word)]
    return bool(words) and all(
        meaning(word) is Meaning.GROUP or is_other_topic(word) or word in _TITLES.split()
        for word in words
    )


def _letters(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", " ".join(_words(text))))


def has_header_word(text: str) -> bool:
    """Says whether a word is one that headers have, as in "Nombre del alumno"."""
    for word in _words(text):
        if word in _MEANINGS or word in _HINT_KEYS or word.endswith(_ENDINGS):
            return True
    return False
