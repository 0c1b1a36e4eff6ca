"""Which of SQLite's journals is safe on the disk that holds a gradebook.

The write-ahead log lets pages be read while others write, but it needs memory that all its users
share, so it fails across a network. The rollback journal needs only locks.
"""

from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...errors import UserError
from .database import Book, connect

# Their locks, or those on parts of a file, never reach another machine.
_WITHOUT_LOCKS = {"afs", "davfs", "webdav", "sshfs", "rclone", "s3fs", "gcsfuse"}
_ON_A_NETWORK = _WITHOUT_LOCKS | {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "ceph", "ceph-fuse", "glusterfs"),
    *("lustre", "gpfs", "beegfs", "panfs", "wekafs", "gfs2", "ocfs2"),
}
_OPTIONS_WITHOUT_LOCKS = {
    *("nolock", "local_lock=all", "local_lock=posix"),
    *("nobrl", "localflock", "noflock", "localflocks"),
}
_MOVE = "Keep the gradebook on a local disk: move the folder there, and name it with --out."


@dataclass(frozen=True)
class NetworkDisk:
    """A file system that other machines may use at the same time."""

    kind: str
    shares_locks: bool


@cache
def network_disk(folder: Path) -> NetworkDisk | None:
    """Find the network file system that holds a resolved path, or would. A local one is None."""
    if folder.drive.startswith("\\\\"):  # Windows resolves a mapped drive to its share.
        return NetworkDisk("SMB", shares_locks=True)
    if folder.drive:
        return None
    import psutil

    try:
        mounts = psutil.disk_partitions(all=True)
    except OSError:
        return None
    above = [each for each in mounts if folder.is_relative_to(each.mountpoint)]
    if not above:
        return None
    # Of two at one place, such as an automounter and what it mounted, the later one counts.
    mount = max(reversed(above), key=lambda each: len(each.mountpoint))
    kind = mount.fstype.removeprefix("fuse.")
    if kind not in _ON_A_NETWORK:
        return None
    turned_off = _OPTIONS_WITHOUT_LOCKS.intersection(mount.opts.split(","))
    return NetworkDisk(kind, shares_locks=not (turned_off or kind in _WITHOUT_LOCKS))


def is_on_a_network(out: Path) -> bool:
    """Say whether a folder is on a network, and refuse one in which no journal is safe."""
    disk = network_disk(out.resolve())
    if disk and not disk.shares_locks:
        raise UserError(
            f"{out} is on a network file system ({disk.kind}) whose locks do not reach other "
            f"machines, so two commands could damage a gradebook there. {_MOVE}"
        )
    return disk is not None


def require_local(out: Path) -> None:
    """Refuse a folder in which the site's many readers and writers cannot work at once."""
    if disk := network_disk(out.resolve()):
        raise UserError(
            f"{out} is on a network file system ({disk.kind}), where the site could lose "
            f"students' work. {_MOVE} The rest of the course can stay where it is."
        )


def use_write_ahead_log(book: Book) -> None:
    book.execute("PRAGMA journal_mode = WAL")


def use_rollback_journal(path: Path) -> None:
    """Fold in any write-ahead log, and keep none. In the exclusive mode, that shares no memory."""
    with closing(connect(path)) as book:
        book.execute("PRAGMA locking_mode = EXCLUSIVE")
        book.execute("PRAGMA journal_mode = DELETE")
