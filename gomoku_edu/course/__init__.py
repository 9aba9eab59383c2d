"""Running a course: lessons, exercises, grading and tournaments."""
