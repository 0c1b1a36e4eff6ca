"""The gradebook's file and its tables. Nothing here knows who a person is, or what a grade is.

The tables are made in migrations/version_4/schema.sql. The main ones fall into these groups.

- Who is who: `people`, `identities`, `ids`, `rosters`, `teams`, `joins`, `questions`, `decisions`.
- Teams and sections from the site: `formed_teams`, `seats`, `section_moves`, `marker_sections`.
- Files and tests, each stored once by its digest: `blobs`, `works`, `bundles`.
- Work: `downloads`, `uploads`, `attempts`, `answers`, `draft_edits`, `attempt_drafts`.
- Grading: `assignments`, `results`, `published_grades`.
- What was entered by hand: `changes`, with `marks`, `extensions` and the like.
- The site's own: `links`, `runs`, `checks`, `verdicts`, `jobs`, `settings`.
- What follows from the rest, so that a mark need not read the class: `students`, `standings`,
  `marking`.
"""
