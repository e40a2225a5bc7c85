-- The saved analysis has another shape. It is made again from the marks.
DELETE FROM analysis;
