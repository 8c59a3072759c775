/* Files and folders on Linux, macOS and the BSDs. */
#include "platform.h"

#if !defined(__wasm__) && !defined(_WIN32)
#include "posix.h"
#include <dirent.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

#ifdef __APPLE__
#define STATE_UNDER_HOME "Library/Application Support"
#else
#define STATE_UNDER_HOME ".local/state"
#endif

static int outcome(long result) {
    return result >= 0 ? 0 : errno ? errno : EIO;
}

bool folder_chosen(builder *out) {
    const char *chosen = getenv("SORTID_STATE_DIR");
    builder_append(out, "%s", chosen ? chosen : "");
    return out->len > 0;
}

bool folder_of_user(builder *out) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/') {
        builder_append(out, "%s/sortid", state);
        return true;
    }
    char storage[4096];
    struct passwd entry, *user = NULL;
    if (!home || *home != '/')
        home = getpwuid_r(geteuid(), &entry, storage, sizeof storage, &user) == 0 && user
                   ? user->pw_dir
                   : NULL;
    if (home)
        builder_append(out, "%s/" STATE_UNDER_HOME "/sortid", home);
    return home != NULL;
}

bool path_make_absolute(const char *path, builder *out) {
    char here[PATH_SIZE];
    if (*path != '/' && !getcwd(here, sizeof here))
        return false;
    if (*path != '/')
        builder_append(out, "%s/", here);
    builder_append(out, "%s", path);
    return true;
}

uint64_t boot_number(void) {
    uint8_t text[64] = {0};
#if defined(__linux__)
    os_file file;
    if (file_open("/proc/sys/kernel/random/boot_id", false, &file) == 0) {
        if (file_read(&file, text, 36) != 0)
            memset(text, 0, sizeof text);
        file_close(&file);
    }
#elif defined(__APPLE__)
    size_t size = sizeof text;
    if (sysctlbyname("kern.bootsessionuuid", text, &size, NULL, 0) != 0)
        memset(text, 0, sizeof text);
#endif
    uint64_t number = 0;
    for (size_t i = 0; i < sizeof text && text[i]; i++)
        number = (number ^ text[i]) * UINT64_C(0x100000001b3);
    return number;
}

static int sync_handle(int handle) {
#ifdef __APPLE__
    /* Apple's fsync leaves the data in the drive's cache. Not every file system has the cure. */
    if (fcntl(handle, F_FULLFSYNC) == 0)
        return 0;
#endif
    int error;
    do
        error = outcome(fsync(handle));
    while (error == EINTR);
    return error;
}

int folder_sync(const char *path) {
    int handle = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (handle < 0)
        return outcome(handle);
    int error = sync_handle(handle);
    close(handle);
    return error == EINVAL ? 0 : error;
}

int folder_make(const char *path) {
    char part[PATH_SIZE];
    size_t len = text_deliver(path, strlen(path), part, sizeof part - 3);
    if (len >= sizeof part - 3)
        return ENAMETOOLONG;
    for (size_t end = 1; end <= len; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        memcpy(part, path, end);
        part[end] = '\0';
        if (access(part, F_OK) == 0)
            continue;
        if (mkdir(part, 0777) != 0 && errno != EEXIST)
            return outcome(-1);
        memcpy(part + end, "/..", 4);
        int error = folder_sync(part);
        if (error)
            return error;
    }
    return 0;
}

int folder_visit(const char *path, name_visitor visit, void *context) {
    DIR *folder = opendir(path);
    if (!folder)
        return outcome(-1);
    for (struct dirent *entry; (entry = readdir(folder));)
        visit(context, entry->d_name);
    closedir(folder);
    return 0;
}

int file_publish(const char *path, const void *content, size_t size) {
    static _Atomic unsigned drafts;
    char draft[PATH_SIZE + 64];
    (void)snprintf(draft, sizeof draft, "%s.%ld-%" PRId64 "-%u.new", path, (long)getpid(),
                   clock_monotonic(), atomic_fetch_add(&drafts, 1));
    int handle = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (handle < 0)
        return outcome(handle);
    ssize_t written = write(handle, content, size);
    int error = written < 0 ? outcome(-1) : (size_t)written < size ? ENOSPC : sync_handle(handle);
    close(handle);
    /* Unlike a rename, a link never replaces a file that another process has just made. */
    if (!error)
        error = outcome(link(draft, path));
    unlink(draft);
    return error;
}

static bool has_identity(const os_file *file, const struct stat *status) {
    return file->identity.device == (uint64_t)status->st_dev &&
           file->identity.number == (uint64_t)status->st_ino;
}

int file_open(const char *path, bool writable, os_file *out) {
    *out = (os_file){.handle = -1};
    /* O_NONBLOCK: a pipe under this name must not hang the caller. */
    int handle = open(path, (writable ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK);
    if (handle < 0)
        return outcome(handle);
    struct stat status;
    if (fstat(handle, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(handle);
        return EINVAL;
    }
    *out = (os_file){
        handle, {(uint64_t)status.st_dev, (uint64_t)status.st_ino}, (uint64_t)status.st_size};
    return 0;
}

/* A daemon may have closed every descriptor, and this number may now be somebody else's. */
static bool is_still_open(const os_file *file, struct stat *status) {
    return fstat((int)file->handle, status) == 0 && has_identity(file, status);
}

void file_close(os_file *file) {
    struct stat status;
    if (is_still_open(file, &status))
        close((int)file->handle);
}

int file_read(const os_file *file, void *out, size_t size) {
    ssize_t got = pread((int)file->handle, out, size, 0);
    return got < 0 ? outcome(-1) : (size_t)got < size ? EIO : 0;
}

int file_remove(const char *path) {
    return outcome(unlink(path));
}

bool file_is_gone(const os_file *file, const char *path) {
    struct stat status;
#ifndef __linux__
    /* Only on Linux does a mapping keep the locks, and sync without the descriptor. */
    if (!is_still_open(file, &status))
        return true;
#endif
    if (stat(path, &status) == 0)
        return !has_identity(file, &status) || (uint64_t)status.st_size != file->size;
    if (errno == ENOENT || errno == ENOTDIR)
        return true;
    /* The name is out of reach, as after dropping privileges, which says nothing of the file. */
    return is_still_open(file, &status) &&
           (status.st_nlink == 0 || (uint64_t)status.st_size != file->size);
}

int file_lock(const os_file *file, lock_kind kind) {
    return outcome(flock((int)file->handle, (kind == LOCK_SOLE ? LOCK_EX : LOCK_SH) | LOCK_NB));
}

void file_unlock(const os_file *file) {
    (void)flock((int)file->handle, LOCK_UN);
}

/* The mark is a read lock on the first byte. Only Linux keeps such locks apart from flock's. */
#if defined(__linux__) && defined(F_OFD_SETLK)
void file_mark(const os_file *file) {
    struct flock mark = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_len = 1};
    (void)fcntl((int)file->handle, F_OFD_SETLK, &mark);
}

bool file_is_marked(const os_file *file, bool guess) {
    struct flock mark = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1};
    if (fcntl((int)file->handle, F_OFD_GETLK, &mark) != 0)
        return guess;
    return mark.l_type == F_RDLCK && mark.l_len == 1;
}
#else
void file_mark(const os_file *file) {
    (void)file;
}

bool file_is_marked(const os_file *file, bool guess) {
    (void)file;
    return guess;
}
#endif

int file_map(const os_file *file, size_t size, void **out) {
    *out = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, (int)file->handle, 0);
    return outcome(*out == MAP_FAILED ? -1 : 0);
}

void file_unmap(void *mapping, size_t size) {
    munmap(mapping, size);
}

int file_sync(const os_file *file, void *mapping, size_t size) {
    int error = outcome(msync(mapping, size, MS_SYNC));
#ifdef __APPLE__
    return error ? error : sync_handle((int)file->handle);
#else
    (void)file;
    return error;
#endif
}
#endif
