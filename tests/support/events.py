"""An event's export, in the older Devpost layout with a row for each prize that is entered."""

import csv
import io

from tests.support.fields import RECORDS

HEALTH, DATABASE, BEGINNER = "Health Track", "MLH: Best use of a database", "Beginner Track"
ENTRIES = {
    "Pill Pal": [HEALTH, BEGINNER, DATABASE],
    "Bus Whisper": [HEALTH],
    "Night Tales": [BEGINNER],
    "Receipt Reader": [DATABASE],
}
LAUNDRY = "An app that tells students in a dorm which laundry machines are free right now"
LAUNDRY_AGAIN = "track which washing machines in our student dormitory are available"
_HEADINGS = (
    "Opt-in prize,Submission Title,Submission Url,Submission Tagline,Submission Created At,"
    "Plain Description,Video,Website,Built With,Submitter First Name,Submitter Last Name,"
    "Submitter Email"
)
_MORE = {"Star Finder": " We began it at HackOrchard last spring."}


def devpost_export(records=RECORDS):
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(_HEADINGS.split(","))
    for number, record in enumerate(records):
        url = f"https://spring-jam.devpost.com/submissions/{number}"
        shares = record.title in ("Leaf Doctor", "Chord Coach")
        code = f"https://github.com/someone/{'shared' if shares else number}"
        about = f"What it does\n\n{record.description}{_MORE.get(record.title, '')}"
        for prize in ENTRIES.get(record.title, [""]):
            entry = [prize, record.title, url, record.description, "02/22/2020 16:10:25", about]
            rows.writerow([*entry, "", code, "python", "Given", "Family", "entrant@example.org"])
    return text.getvalue().encode()
