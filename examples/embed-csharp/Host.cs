// The part of petwright.h that this game uses.

using System.Runtime.InteropServices;
using System.Text.Json;
using System.Text.Json.Nodes;

[StructLayout(LayoutKind.Sequential)]
record struct Pose(ulong Entity, double X, double Y, double Z, double Yaw);

sealed class PetwrightException(int status, string? message) : Exception(message)
{
    public int Status { get; } = status;
}

/// <summary>A host. Each method copies what the library gives, since the next call may replace it.</summary>
sealed unsafe partial class Host : IDisposable
{
    const string Library = "petwright_c";
    const uint AbiVersion = 1;
    const int Gone = 2;

    ulong host;

    public Host(object settings)
    {
        if (petwright_abi_version() < AbiVersion) throw new NotSupportedException("the petwright library is too old");
        Check(petwright_new(JsonSerializer.Serialize(settings), out host));
    }

    public bool Apply(object action)
    {
        Check(petwright_apply(host, JsonSerializer.Serialize(action), out bool allowed));
        return allowed;
    }

    public JsonNode? Call(string guest, string command, object args)
    {
        Check(petwright_call(host, JsonSerializer.Serialize(new { guest, command, args }), out byte* result));
        return Parse(result);
    }

    public ulong? Entity(string id)
    {
        int status = petwright_entity(host, id, out ulong entity);
        if (status == Gone) return null;
        Check(status);
        return entity;
    }

    public void ReportPoses(ReadOnlySpan<Pose> poses) =>
        Check(petwright_report_poses(host, poses, (nuint)poses.Length, out _));

    /// <summary>Ticks, and fills <paramref name="moved"/> with the entities that moved or turned.</summary>
    public void Tick(List<Pose> moved)
    {
        Check(petwright_tick_poses(host, out Pose* poses, out nuint count));
        moved.Clear();
        moved.AddRange(new ReadOnlySpan<Pose>(poses, (int)count));
    }

    public JsonNode? NextEvent()
    {
        Check(petwright_next_event(host, out byte* json));
        return json == null ? null : Parse(json);
    }

    public void Dispose()
    {
        if (host != 0) Check(petwright_stop(host, out _));
        host = 0;
    }

    static JsonNode? Parse(byte* json) => JsonNode.Parse(MemoryMarshal.CreateReadOnlySpanFromNullTerminated(json));

    static void Check(int status)
    {
        if (status != 0) throw new PetwrightException(status, Marshal.PtrToStringUTF8(petwright_error()));
    }

    // Text comes back as a pointer: declared as a `string`, the runtime would free it.
    [LibraryImport(Library)]
    private static partial uint petwright_abi_version();
    [LibraryImport(Library)]
    private static partial nint petwright_error();
    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    private static partial int petwright_new(string settings, out ulong host);
    [LibraryImport(Library)]
    private static partial int petwright_stop(ulong host, out byte* report);
    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    private static partial int petwright_apply(
        ulong host, string action, [MarshalAs(UnmanagedType.U1)] out bool allowed);
    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    private static partial int petwright_call(ulong host, string call, out byte* result);
    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    private static partial int petwright_entity(ulong host, string id, out ulong entity);
    [LibraryImport(Library)]
    private static partial int petwright_report_poses(
        ulong host, ReadOnlySpan<Pose> poses, nuint count, [MarshalAs(UnmanagedType.U1)] out bool tookAll);
    [LibraryImport(Library)]
    private static partial int petwright_tick_poses(ulong host, out Pose* poses, out nuint count);
    [LibraryImport(Library)]
    private static partial int petwright_next_event(ulong host, out byte* json);
}
