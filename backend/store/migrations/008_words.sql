-- Words are now split in another way, so the next search indexes them again.
INSERT INTO words (words) VALUES ('delete-all');
DELETE FROM indexed WHERE name = 'words';
