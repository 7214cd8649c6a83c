-- As limit/acquire, for entries that take different amounts from the limits, that reserve, or that wait in line.
--
-- Waiters come in their order of arrival. One is granted only if there is also room for all who came before it and
-- still wait, in this client and in others. Otherwise it stays in line, unless its wait is longer than its patience.
--
-- KEYS   the subject's, the reservations, the line, the receipt
-- ARGV   the limits; the client's field in the line, or '' if the entries do not wait; then for each entry: when it
--        arrived, or 0 if the client has not been told yet; how long it has waited; its patience; its reservation's
--        lifetime, or 0 for none; and its permits of each limit
-- Reply  as that of limit/acquire, but for each entry: its verdict; when it arrived if it stays in line, or else 0;
--        and its reservation's record, or ''
-- @include include/envelope
-- @include include/receipt
-- @include limit/include/limits
-- @include limit/include/request
-- @include limit/include/turns
local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local turns = read_turns_if_elsewhere(KEYS, ARGV)
local request = open_request(KEYS, ARGV, now)
local reply = decide_request(request, ARGV, now)
if turns and reply[3] == CHARGED then
  reply = {OK, now, COUNTED_ELSEWHERE, unpack(turns)}
  save_receipt(reply)
  return reply
end

save_receipt(reply)
write_request(request, now)
return reply
