import threading

from activedac.project.store.database import Database


def test_closing_waits_for_another_threads_transaction(tmp_path):
    db = Database(tmp_path / "any", in_memory=True)
    closer = threading.Thread(target=db.close)
    with db.transaction():
        closer.start()
        closer.join(0.05)
        assert db.value("SELECT 1") == 1
    closer.join()
