-- Does what limit/acquire does for one entry, on a server whose memory is full. It is for the workers that drain a
-- queue. Moving a subject's usage needs memory too, so this counts it where the caller's limits have it.
--
-- KEYS   one for each limit, the turns, the receipt
-- ARGV   the limits, the permits
-- Reply  as that of limit/acquire
-- @include include/envelope
-- @include include/receipt
-- @include include/values
-- @include limit/include/limits
local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local limits, at = read_limits(KEYS, ARGV, now)
local verdict = verdict_on(limits, ARGV[at] + 0)
local charged = verdict == ALLOWED and ARGV[at] + 0 or 0
local reply = {OK, now, charged > 0 and 1 or 0}
for _, limit in ipairs(limits) do
  append(reply, limit.free, limit.used + charged > 0 and limit.wait(limit.used + charged) or 0)
end
append(reply, verdict)

-- There is no receipt yet. But a script that starts with a removal may go on when memory is full.
redis.call('UNLINK', KEYS[#KEYS])
save_receipt(reply)
if charged > 0 then
  for _, limit in ipairs(limits) do
    limit.charge(charged)
  end
end
return reply
