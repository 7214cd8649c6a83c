-- Reads a page of a lock's holders, and the front of its line.
--
-- KEYS   the holders, the line
-- ARGV   the page's cursor, how many waiters to list
-- Reply  the line's length, the next cursor, the number of holders; then for each: its field, token, weight, since,
--        expiry, label; then for each waiter: its id, weight, capacity, position, label
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include lock/include/holders
-- @include lock/include/line
-- @include lock/include/ticket
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local holders, next_cursor = live_holders(read_lock(KEYS[1], now), ARGV[4])
local tickets, positions, marks = read_front(KEYS[2], ARGV[5] + 0)
local reply = {OK, now, line_length(KEYS[2]) - marks, next_cursor, #holders}
for _, holder in ipairs(holders) do
  append(reply, holder.id, holder.token, holder.weight)
  append(reply, holder.since, holder.expiry, holder.label)
end
for i, ticket in ipairs(tickets) do
  local id, weight, capacity, label = split_ticket(ticket)
  append(reply, id, weight + 0, capacity + 0)
  append(reply, positions[i], label)
end
return reply
