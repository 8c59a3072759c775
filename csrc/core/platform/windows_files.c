/* Files and folders on Windows. Paths are UTF-8. */
#include "platform.h"

#if defined(_WIN32)
#include "win32.h"

/* Locks forbid reading what they cover, so they lie on a byte past the end. */
#define LOCKED_BYTE 0x10000

typedef struct native_path {
    wchar_t text[PATH_SIZE + 64];
} native_path;

static const wchar_t *to_native(const char *path, native_path *out) {
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, out->text, (int)LENGTH_OF(out->text)))
        out->text[0] = L'\0';
    return out->text;
}

static void append_native(builder *out, const wchar_t *path) {
    char text[PATH_SIZE];
    if (WideCharToMultiByte(CP_UTF8, 0, path, -1, text, sizeof text, NULL, NULL))
        builder_append(out, "%s", text);
}

static int outcome(BOOL succeeded) {
    if (succeeded)
        return 0;
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return ENOENT;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_LOCK_VIOLATION:
    case ERROR_IO_PENDING:
        return EAGAIN;
    default:
        return EIO;
    }
}

static bool append_variable(builder *out, const wchar_t *name) {
    native_path value;
    DWORD len = GetEnvironmentVariableW(name, value.text, LENGTH_OF(value.text));
    if (len == 0 || len >= LENGTH_OF(value.text))
        return false;
    append_native(out, value.text);
    return true;
}

bool folder_chosen(builder *out) {
    return append_variable(out, L"SORTID_STATE_DIR");
}

bool folder_of_user(builder *out) {
    if (!append_variable(out, L"LOCALAPPDATA"))
        return false;
    builder_append(out, "\\sortid");
    return true;
}

bool path_make_absolute(const char *path, builder *out) {
    native_path native, whole;
    DWORD len = GetFullPathNameW(to_native(path, &native), LENGTH_OF(whole.text), whole.text, NULL);
    if (len == 0 || len >= LENGTH_OF(whole.text))
        return false;
    append_native(out, whole.text);
    return true;
}

/* Windows documents no such number, so whoever opens a file alone assumes a reboot. */
uint64_t boot_number(void) {
    return 0;
}

int folder_make(const char *path) {
    native_path native;
    to_native(path, &native);
    /* Drives and shares among the parents refuse; only the last answer counts. */
    for (wchar_t *end = native.text; *end; end++) {
        wchar_t kept = *end;
        if (kept != L'/' && kept != L'\\')
            continue;
        *end = L'\0';
        CreateDirectoryW(native.text, NULL);
        *end = kept;
    }
    int error = outcome(CreateDirectoryW(native.text, NULL));
    return GetFileAttributesW(native.text) != INVALID_FILE_ATTRIBUTES ? 0 : error;
}

/* file_publish writes the name through to the disk. */
int folder_sync(const char *path) {
    (void)path;
    return 0;
}

int folder_visit(const char *path, name_visitor visit, void *context) {
    char pattern[PATH_SIZE + 2];
    builder all = BUILDER(pattern);
    builder_append(&all, "%s\\*", path);
    native_path native;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(to_native(pattern, &native), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return outcome(FALSE);
    do {
        builder name = BUILDER(pattern);
        append_native(&name, entry.cFileName);
        visit(context, name.text);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return 0;
}

static HANDLE open_handle(const char *path, DWORD access, DWORD disposition) {
    native_path native;
    return CreateFileW(to_native(path, &native), access,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, disposition,
                       FILE_ATTRIBUTE_NORMAL, NULL);
}

int file_remove(const char *path) {
    native_path native;
    return outcome(DeleteFileW(to_native(path, &native)));
}

int file_publish(const char *path, const void *content, size_t size) {
    char draft[PATH_SIZE + 64];
    builder name = BUILDER(draft);
    builder_append(&name, "%s.%lu-%" PRId64 ".new", path, GetCurrentThreadId(), clock_monotonic());
    HANDLE handle = open_handle(draft, GENERIC_WRITE, CREATE_NEW);
    if (handle == INVALID_HANDLE_VALUE)
        return outcome(FALSE);
    DWORD written;
    int error = outcome(WriteFile(handle, content, (DWORD)size, &written, NULL) &&
                        FlushFileBuffers(handle));
    CloseHandle(handle);
    native_path from, to;
    if (!error)
        error = outcome(
            MoveFileExW(to_native(draft, &from), to_native(path, &to), MOVEFILE_WRITE_THROUGH));
    if (error)
        (void)file_remove(draft);
    return error;
}

int file_open(const char *path, bool writable, os_file *out) {
    HANDLE handle = open_handle(path, GENERIC_READ | (writable ? GENERIC_WRITE : 0), OPEN_EXISTING);
    BY_HANDLE_FILE_INFORMATION status;
    if (handle == INVALID_HANDLE_VALUE)
        return outcome(FALSE);
    if (!GetFileInformationByHandle(handle, &status)) {
        CloseHandle(handle);
        return EINVAL;
    }
    *out = (os_file){
        (intptr_t)handle,
        {status.dwVolumeSerialNumber, (uint64_t)status.nFileIndexHigh << 32 | status.nFileIndexLow},
        (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow};
    return 0;
}

void file_close(os_file *file) {
    CloseHandle((HANDLE)file->handle);
}

int file_read(const os_file *file, void *out, size_t size) {
    OVERLAPPED start = {.Offset = 0};
    DWORD got = 0;
    int error = size ? outcome(ReadFile((HANDLE)file->handle, out, (DWORD)size, &got, &start)) : 0;
    return error ? error : got < size ? EIO : 0;
}

bool file_is_gone(const os_file *file, const char *path) {
    os_file found = {.handle = 0};
    int error = file_open(path, false, &found);
    if (error)
        return error == ENOENT;
    file_close(&found);
    return found.identity.device != file->identity.device ||
           found.identity.number != file->identity.number || found.size != file->size;
}

void file_unlock(const os_file *file) {
    OVERLAPPED place = {.Offset = LOCKED_BYTE};
    UnlockFileEx((HANDLE)file->handle, 0, 1, 0, &place);
}

int file_lock(const os_file *file, lock_kind kind) {
    OVERLAPPED place = {.Offset = LOCKED_BYTE};
    /* Locks add up here; one of the other kind must go first. */
    file_unlock(file);
    DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (kind == LOCK_SOLE ? LOCKFILE_EXCLUSIVE_LOCK : 0);
    return outcome(LockFileEx((HANDLE)file->handle, flags, 0, 1, 0, &place));
}

void file_mark(const os_file *file) {
    (void)file;
}

bool file_is_marked(const os_file *file, bool guess) {
    (void)file;
    return guess;
}

int file_map(const os_file *file, size_t size, void **out) {
    HANDLE section = CreateFileMappingW((HANDLE)file->handle, NULL, PAGE_READWRITE, 0, 0, NULL);
    if (!section)
        return outcome(FALSE);
    *out = MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, size);
    int error = outcome(*out != NULL);
    CloseHandle(section);
    return error;
}

void file_unmap(void *mapping, size_t size) {
    (void)size;
    UnmapViewOfFile(mapping);
}

int file_sync(const os_file *file, void *mapping, size_t size) {
    return outcome(FlushViewOfFile(mapping, size) && FlushFileBuffers((HANDLE)file->handle));
}
#endif
