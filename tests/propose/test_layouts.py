"""One experiment, typed in random layouts and languages, gives the same observations."""

import csv
import random
from typing import NamedTuple

import numpy as np
import openpyxl
import pytest
from lab_files import observed

from adequa.propose.choices import Unsettled


class Words(NamedTuple):
    mix: str
    ash: str
    age: str
    days: str
    cube: str
    strength: str
    mean: str
    control: str
    slump: str
    mass: str


LANGUAGES = [
    Words(*words.split("|"))
    for words in (
        "Mix|RHA|Age|days|Cube|Compressive strength|Mean|Control|Slump|Mass",
        "Mezcla|Ceniza|Edad|días|Probeta|Resistencia|Promedio|Patrón|Asentamiento|Masa",
        "Traço|Cinza|Idade|dias|Corpo de prova|Resistência à compressão|Média|Controle|Abatimento|Massa",
        "Mélange|Cendres|Âge|jours|Éprouvette|Résistance en compression|Moyenne|Témoin|Affaissement|Masse",
        "Mischung|Flugasche|Alter|Tage|Würfel|Druckfestigkeit|Mittelwert|Referenz|Ausbreitmaß|Masse",
        "Seria|Popiół|Wiek|dni|Próbka|Wytrzymałość|Średnia|Kontrolna|Opad|Masa",
        "Состав|Зола|Возраст|сут|Образец|Прочность|Среднее|Контроль|Осадка|Масса",
        "Karışım|Kül|Yaş|gün|Numune|Dayanım|Ortalama|Kontrol|Çökme|Ağırlık",
        "Campuran|Abu sekam|Umur|hari|Benda uji|Kuat tekan|Rata-rata|Normal|Kelecakan|Berat",
    )
]


class Experiment:
    def __init__(self, seed):
        self.draw = draw = random.Random(seed)
        self.words = words = draw.choice(LANGUAGES)
        self.shares = draw.choice([5, 10, 2.5]) * np.arange(draw.randint(4, 7))
        self.ages = sorted([28, *draw.sample([3, 7, 14, 21, 56, 90], draw.randint(2, 4))])
        self.cubes = {
            (share, age): [
                round((34 + 0.3 * share - 0.009 * share**2) * age / (4 + 0.85 * age) + draw.gauss(0, 0.9), 2)
                for _ in range(3)
            ]
            for share in self.shares.tolist()
            for age in self.ages
        }
        zero = draw.choice([0, 0, words.control, f"0 ({words.control})", "-"])
        extras = [(f"{words.ash} (kg)", lambda share: 3.6 * share)] * draw.randrange(2)
        extras += [(f"{words.slump} (mm)", lambda share: draw.randint(40, 120))] * draw.randrange(2)
        self.mix_names = [f"{words.ash} (%)", *(name for name, _ in extras)]
        self.mixes = {
            own: [own or zero, *(value(own) for _, value in extras)] for own in self.shares.tolist()
        }
        self.has_means, self.is_typed_once = draw.random() < 0.6, draw.random() < 0.6

    def mean(self, share, age):
        return round(sum(self.cubes[share, age]) / 3, 2)

    def once(self, cells, cube):
        return [None] * len(cells) if cube and self.is_typed_once else cells

    def ages_across(self, names, mixes):
        each = [f"{self.words.cube} {count}" for count in (1, 2, 3)] + [self.words.mean] * self.has_means
        upper = [*names]
        for age in self.ages:
            upper += [f"{age} {self.words.days}", *[None] * (len(each) - 1)]
        rows = [upper, [None] * len(names) + each * len(self.ages)]
        for share, cells in mixes.items():
            results = ([*self.cubes[share, age], self.mean(share, age)][: len(each)] for age in self.ages)
            rows.append(cells + [value for own in results for value in own])
        return [rows]

    def cubes_down(self, names, mixes):
        rows = [[*names, self.words.cube, *(f"{age} {self.words.days}" for age in self.ages)]]
        for share, cells in mixes.items():
            for cube in range(3):
                rows.append(
                    [*self.once(cells, cube), cube + 1, *(self.cubes[share, age][cube] for age in self.ages)]
                )
            means = [*[None] * len(names), self.words.mean, *(self.mean(share, age) for age in self.ages)]
            rows += [means] * self.has_means
        return [rows]

    def one_cube_a_row(self, names, mixes, ages=None):
        words, age_name = self.words, [] if ages else [f"{self.words.age} ({self.words.days})"]
        rows = [[*names, *age_name, words.cube, f"{words.mass} (kg)", f"{words.strength} (MPa)"]]
        rows[0] += [words.mean] * self.has_means
        for share, cells in mixes.items():
            for age in ages or self.ages:
                for cube, value in enumerate(self.cubes[share, age]):
                    mass = round(self.draw.gauss(8.1, 0.1), 1)
                    rows.append([*self.once(cells + [age] * len(age_name), cube), "ABC"[cube], mass, value])
                    rows[-1] += [None if cube else self.mean(share, age)] * self.has_means
        return [rows]

    def a_table_an_age(self, names, mixes):
        return [self.one_cube_a_row(names, mixes, [age])[0] for age in self.ages]

    def sheets(self):
        draw, words = self.draw, self.words
        labels = {share: [f"M{count}"] for count, share in enumerate(self.mixes, 1)}
        labelled = (
            [words.mix, *self.mix_names],
            {share: labels[share] + own for share, own in self.mixes.items()},
        )
        names, mixes = draw.choice([(self.mix_names, self.mixes), labelled, ([words.mix], labels)])
        layout = draw.choice([self.ages_across, self.cubes_down, self.one_cube_a_row, self.a_table_an_age])
        tables = layout(names, mixes)
        title = draw.choice([[], [[f"4.2 {words.strength}"], []]])
        self.names_its_result = bool(title) or layout in (self.one_cube_a_row, self.a_table_an_age)
        titles = [f"{age} {words.days}" for age in self.ages] if len(tables) > 1 else ["Sheet"]
        sheets = {name: title + rows for name, rows in zip(titles, tables, strict=True)}
        if len(tables) > 1 and draw.random() < 0.3:
            sheets = {
                "Sheet": [row for name, own in zip(titles, tables, strict=True) for row in [[name], *own, []]]
            }
        if mixes is labels:
            sheets[words.mix] = [labelled[0], *draw.sample(list(labelled[1].values()), len(labels))]
        return sheets


def saved(sheets, folder, draw):
    if draw.random() < 0.6:
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(folder / "lab.xlsx")
        return [folder / "lab.xlsx"]
    separator, mark = draw.choice([",.", ";,", "\t."])
    for name, rows in sheets.items():
        width = max(map(len, rows))
        with (folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(
                [f"{cell:g}".replace(".", mark) if isinstance(cell, float) else cell for cell in row]
                + [None] * (width - len(row))
                for row in rows
            )
    return [folder / f"{name}.csv" for name in sheets]


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_every_layout_gives_the_same_observations(tmp_path, first):
    for seed in range(first, first + 50):
        experiment = Experiment(seed)
        paths, words = saved(experiment.sheets(), tmp_path, experiment.draw), experiment.words
        try:
            fitted = observed(paths, words.strength).fitted
        except Unsettled as doubt:
            # Only a table that nowhere says what was measured leaves a doubt.
            ((field, _, (item,)),) = doubt.questions
            assert (field, experiment.names_its_result) == ("headings", False), seed
            fitted = observed(
                paths, words.strength, headings={words.strength: next(iter(item.answers))}
            ).fitted
        found = sorted(zip(*fitted.columns.numbers.values(), fitted.response, strict=True))
        expected = sorted((*setting, np.mean(cubes)) for setting, cubes in experiment.cubes.items())
        assert (np.shape(found), fitted.columns.labels) == (np.shape(expected), {}), seed
        assert np.allclose(found, expected), seed
