#!/bin/sh
# Publishes one event of each survey type, with the members that PollYou's receivers expect.
# ZAEHLWERK=http://localhost:8420 KEY=… sh surveys.sh
set -e

publish() {
  curl --fail-with-body "$ZAEHLWERK/api/v1/ereignisse" -H "Authorization: Bearer $KEY" -d "$1"
}

# A publisher leaves out responses that it judged spam.
publish '{
  "type": "response.completed",
  "data": {
    "survey": {"id": "17", "publicId": "sommerfest", "title": "Sommerfest"},
    "response": {
      "id": "301", "surveyId": "17", "status": "completed",
      "startedAt": "2027-01-12T06:28:10+00:00", "completedAt": "2027-01-12T06:30:04+00:00",
      "answers": [
        {"questionKey": "guests", "type": "number", "title": "Wie viele kommen?", "answered": true, "value": 3}]}}}'

# survey.status is live or scheduled.
publish '{
  "type": "survey.published",
  "data": {
    "survey": {"id": "17", "title": "Sommerfest", "status": "live"},
    "version": {
      "number": 2, "publishedAt": "2027-01-10T18:00:00+00:00", "note": null, "startsAt": null, "endsAt": null}}}'

publish '{
  "type": "survey.closed",
  "data": {"survey": {"id": "17", "title": "Sommerfest"}, "reason": "response_limit"}}'

# The metric of a survey's alert is nps_below, new_detractors, response_drop or limit_near.
publish '{
  "type": "alert.triggered",
  "data": {
    "alert": {
      "id": "2", "name": "Schlechte Stimmung", "metric": "nps_below", "condition": {"nps": -5},
      "threshold": 0, "windowHours": 24},
    "survey": {"id": "17", "title": "Sommerfest"}, "value": -5, "triggeredAt": "2027-01-12T06:30:04+00:00"}}'
