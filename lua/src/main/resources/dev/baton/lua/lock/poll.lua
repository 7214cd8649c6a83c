-- Moves the line on past expired holders, keeps it from expiring, and tells a client where its waiters stand.
--
-- KEYS   the holders, the line
-- ARGV   the client; then for each waiter: its request
-- Reply  each waiter's standing
-- @include lock/include/standing

leave_line('!' .. caller)
serve()
expire_at(KEYS[2], now + LINE_TERM)
save()

for i = 5, #ARGV do
  standing(string.match(ARGV[i], '^%S*'), ARGV[i])
end
return reply
