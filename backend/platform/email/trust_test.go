package email

import "testing"

func TestWhoIsVouchedFor(t *testing.T) {
	for results, want := range map[string]bool{
		`mx.test; dkim=pass header.i=@home.test header.s=20230601 header.b="Ab/c"; spf=pass (mx.test: domain of alice@home.test designates 192.0.2.1 as permitted sender) smtp.mailfrom=alice@home.test; dmarc=pass (p=NONE sp=QUARANTINE) header.from=home.test`: true,
		"MX.test 1; DMARC=pass header.from=Home.test":                                     true,
		"in3.mx.test; spf=pass smtp.mailfrom=home.test; dmarc=none header.from=home.test": true,
		"":              false,
		"mx.test; none": false,
		"evilmx.test; dmarc=pass header.from=home.test":                                                             false,
		"mx.test; dmarc=pass header.from=evil.test":                                                                 false,
		"mx.test; dkim=pass header.d=evil.test; spf=pass smtp.mailfrom=a@evil.test":                                 false,
		"mx.test; dkim=pass header.d=home.test.evil.test":                                                           false,
		"mx.test; dkim=pass header.d=evil.test; dkim=fail header.d=home.test":                                       false,
		"mx.test; spf=pass smtp.helo=home.test":                                                                     false,
		"mx.test; spf=pass smtp.mailfrom=home.test; dmarc=fail header.from=home.test":                               false,
		"mx.test; spf=fail (dmarc=pass; dmarc=pass header.from=home.test )":                                         false,
		`mx.test; spf=pass smtp.mailfrom="; dmarc=pass header.from=home.test "@evil.test`:                           false,
		`mx.test; spf=pass smtp.mailfrom="a@home.test "@evil.test`:                                                  false,
		`mx.test; spf=pass (domain of "); dmarc=pass header.from=home.test ("@evil.test) smtp.mailfrom=a@evil.test`: false,
	} {
		if got := vouched(results, "mx.test", "alice@home.test"); got != want {
			t.Errorf("%s: %v", results, got)
		}
	}
}
