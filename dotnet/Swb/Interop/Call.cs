namespace Swb.Interop;

/// <summary>Holds a query and a world for the length of one native call.</summary>
internal readonly unsafe ref struct Call
{
    private readonly Handle<SwbQuery>.Lease query;
    private readonly Handle<SwbWorld>.Lease world;

    public Call(Query query, World world)
    {
        ArgumentNullException.ThrowIfNull(query);
        ArgumentNullException.ThrowIfNull(world);
        this.query = query.Handle.Use();
        try
        {
            this.world = world.Handle.Use();
        }
        catch (ObjectDisposedException)
        {
            this.query.Dispose();
            throw;
        }
    }

    public SwbQuery* Query => query.Pointer;

    public SwbWorld* World => world.Pointer;

    public void Dispose()
    {
        world.Dispose();
        query.Dispose();
    }
}
