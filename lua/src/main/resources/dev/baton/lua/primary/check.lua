-- Reads what a primary says about itself, and its marker. Replaces the marker if that is still the one that was read.
-- The marker's text is the client's business.
--
-- KEYS   the marker
-- ARGV   1 to read the Cluster's nodes or 0; the marker that was read, the one to store or '', its lifetime in
--        milliseconds, and the run id of the server that it is meant for
-- Reply  the marker or ''; INFO or '', with a line `cluster_myid` added on a Cluster; CLUSTER NODES or ''; the error
--        for which one of these is missing, or ''
-- @runs-while-migrating
-- @include include/envelope
local now = server_time()
local wants_nodes, old_marker, new_marker, lifetime, run_id = ARGV[4] == '1', ARGV[5], ARGV[6], ARGV[7], ARGV[8]
local failure = ''

-- Returns a command's reply, or '' if it has failed.
local function text(answer)
  if type(answer) == 'table' then
    failure = answer.err or ''
    return ''
  end
  return answer
end

local info = text(redis.pcall('INFO', 'server'))
if info ~= '' then
  info = info .. text(redis.pcall('INFO', 'memory')) .. text(redis.pcall('INFO', 'replication'))
    .. text(redis.pcall('INFO', 'cluster'))
end
local nodes = ''
if string.find(info, 'cluster_enabled:1', 1, true) then
  nodes = wants_nodes and text(redis.pcall('CLUSTER', 'NODES')) or ''
  -- A client that cannot have the id is only slower, so that is no failure.
  local id = redis.pcall('CLUSTER', 'MYID')
  info = type(id) == 'string' and info .. 'cluster_myid:' .. id .. '\r\n' or info
end

local marker = redis.call('GET', KEYS[1]) or ''
if new_marker ~= '' and marker == old_marker and (info == '' or string.find(info, run_id, 1, true)) then
  -- A script whose first write needs no memory may go on when memory is full.
  redis.call('PERSIST', KEYS[1])
  redis.call('SET', KEYS[1], new_marker, 'PX', lifetime)
  marker = new_marker
end
return {OK, now, marker, info, nodes, failure}
