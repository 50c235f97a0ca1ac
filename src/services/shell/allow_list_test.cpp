#include "services/shell/allow_list.h"

#include <gtest/gtest.h>

#include "core/base/error.h"
#include "services/shell/proxy_request.h"

namespace proctor::shell {
namespace {

TEST(AllowList, TellsPublicAddressesFromTheRest) {
  for (const char* address : {"1.1.1.1", "172.15.255.255", "172.32.0.0", "100.128.0.1",
                              "223.255.255.255", "2606:50c0:8000::154"}) {
    EXPECT_TRUE(is_public_address(address)) << address;
  }
  for (const char* address :
       {"0.0.0.0", "10.1.2.3", "100.64.0.1", "127.9.9.9", "169.254.1.1", "172.31.255.255",
        "192.168.0.1", "224.0.0.1", "255.255.255.255", "::", "::1", "::ffff:127.0.0.1",
        "64:ff9b::a00:1", "2002:7f00:1::", "2001::1", "fd00::1", "fe80::1%lo", "ff02::1", ""}) {
    EXPECT_FALSE(is_public_address(address)) << address;
  }
}

TEST(AllowList, MatchesWholeLabelsAndPorts) {
  const AllowList list({"Example.COM.", "*.wild.test, one.test:8080", "[0::1]"});
  const auto allows = [&](const char* text) {
    return list.check_host(parse_authority(text).value()).empty();
  };
  for (const char* text : {"EXAMPLE.com:1", "a.b.wild.test:443", "one.test:8080", "[::1]:80"}) {
    EXPECT_TRUE(allows(text)) << text;
  }
  for (const char* text :
       {"a.example.com:1", "example.com.test:1", "wild.test:1", "notwild.test:1", "one.test:80"}) {
    EXPECT_FALSE(allows(text)) << text;
  }
}

TEST(AllowList, APrivateAddressMustItselfBeListed) {
  const AllowList list({"*", "inner.test", "10.0.0.1", "localhost"}, 8000);
  EXPECT_EQ(list.check_address({"inner.test", 80}, "10.0.0.1"), "");
  EXPECT_NE(list.check_address({"inner.test", 80}, "10.0.0.2"), "");
  EXPECT_EQ(list.check_address({"localhost", 80}, "::1"), "");
  EXPECT_NE(list.check_address({"localhost", 8000}, "127.0.0.1"), "");
  EXPECT_NE(AllowList({"*"}).check_address({"localhost", 80}, "127.0.0.1"), "");
}

TEST(AllowList, RefusesWhatIsNoHost) {
  for (const char* entry :
       {"", "https://a.test", "a.test/b", "a:0", "a:99999", "a b", "a.*", "*a"}) {
    EXPECT_THROW(AllowList({entry}), InputError) << entry;
  }
}

TEST(ProxyRequest, IsForwardedToTheHostOfItsUrl) {
  const auto request = parse_proxy_request(
      "GET http://A.test?q HTTP/1.1\r\nHost: other.test\r\nProxy-Connection: x\r\nAccept: */*");
  ASSERT_TRUE(request);
  EXPECT_EQ(request->target.host, "a.test");
  EXPECT_EQ(request->target.port, 80);
  EXPECT_EQ(request->head,
            "GET /?q HTTP/1.1\r\nHost: A.test\r\nConnection: close\r\nAccept: */*\r\n\r\n");
  for (const char* head : {"", "GET / HTTP/1.1", "CONNECT a.test HTTP/1.1",
                           "GET http://a.test@b.test/ HTTP/1.1", "GET ftp://a.test/ HTTP/1.1"}) {
    EXPECT_FALSE(parse_proxy_request(head)) << head;
  }
}

}  // namespace
}  // namespace proctor::shell
