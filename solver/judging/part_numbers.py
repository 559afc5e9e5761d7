"""Finds the part's number in a label, such as `Uppgift 2`, `Part Two` or `第二部分`."""

import re
import unicodedata

# In English, Swedish, Norwegian, Danish, Finnish, German, Dutch, French, Spanish, Portuguese,
# Italian, Polish and Russian. A word that is missing here leaves its label without a number.
_SPELLED = {
    1: "one first ett första første yksi ensimmäinen eins erste erster een eerste un une premier "
    "première uno primera primero um primeira prima jeden pierwsza один первая",
    2: "two second två andra andre anden kaksi toinen zwei zweite zweiter twee tweede deux "
    "deuxième seconde dos segunda segundo dois due seconda dwa druga два вторая",
    3: "three third tre tredje kolme kolmas drei dritte dritter drie derde trois troisième tres "
    "tercera tercero três terceira terza trzy trzecia три третья",
}
_BY_WORD = {word: number for number, words in _SPELLED.items() for word in words.split()}
_BY_LETTERS = {"i": 1, "ii": 2, "iii": 3, "a": 1, "b": 2, "c": 3}  # only as a label's last word
_SIGN = re.compile(r"[<>^]")  # `B<A` is a row of a map or a comparison, and names no part A
_LONGEST_SPELLED_LABEL = 2  # words


def numbers_in(label: str) -> list[int | None]:
    """Lists the numbers that the label holds. None stands for one that may mean something else."""
    numbers: list[int | None] = [int(digits) for digits in re.findall(r"\d+", label)]
    for character in label:
        if character.isnumeric() and not character.isdecimal():
            value = unicodedata.numeric(character)
            numbers.append(int(value) if value.is_integer() else None)
    return numbers or _spelled_in(label)


def _spelled_in(label: str) -> list[int | None]:
    words = re.findall(r"[^\W_]+", label.casefold())
    numbers: list[int | None] = [_BY_WORD[word] for word in words if word in _BY_WORD]
    is_a_phrase = len(words) > 1 and not _SIGN.search(label)
    if is_a_phrase and words[-1] in _BY_LETTERS:
        numbers.append(_BY_LETTERS[words[-1]])
    if len(words) <= _LONGEST_SPELLED_LABEL:
        return numbers
    # "Eaten in the first half" is a label like any other, but "The second answer is" may be none.
    return [None for number in numbers if number != 1]
