-- Lists a page of the batches that are sealed and have not finished, in the order of their names.
--
-- KEYS   the queue's keys
-- ARGV   the name that the page comes after, or ''; the most batches
-- Reply  the next page's cursor or '', the count; then for each: its name, and what queue/batch_status gives
--
-- Only the entries of sealed batches and their follow-ups are kept until they are removed. So they have one score, and
-- stand in the order of their bytes, the batches first.
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include queue/include/batch_record
-- @include queue/include/kept
-- @include queue/include/queue
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local queue, after, most = open_queue(KEYS, now), BATCH_ENTRY .. ARGV[4], ARGV[5] + 0
name_upgraded_keys(queue)

-- Lua's own comparison follows the server's locale.
local function comes_after(text, other)
  local at = 1
  while at <= #text and string.byte(text, at) == string.byte(other, at) do
    at = at + 1
  end
  return (string.byte(text, at) or -1) > (string.byte(other, at) or -1)
end

local low = redis.call('ZCOUNT', queue.kept_until, '-inf', '(' .. digits(UNTIL_REMOVED))
local high = redis.call('ZCARD', queue.kept_until)
while low < high do
  local middle = math.floor((low + high) / 2)
  if comes_after(redis.call('ZRANGE', queue.kept_until, digits(middle), digits(middle))[1], after) then
    high = middle
  else
    low = middle + 1
  end
end

local cursor, count, last_name, values = '', 0, '', {}
for _, entry in ipairs(redis.call('ZRANGE', queue.kept_until, digits(low), digits(low + most))) do
  local name = string.sub(entry, #BATCH_ENTRY + 1)
  local batch = entry == BATCH_ENTRY .. name and read_batch(queue, name)
  if batch and count == most then
    cursor = last_name
  elseif batch then
    count, last_name = count + 1, name
    append(values, name)
    for _, value in ipairs(batch_values(batch)) do
      append(values, value)
    end
  end
end
return {OK, now, cursor, count, unpack(values)}
