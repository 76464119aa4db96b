//! How strictly a server is checked, and the files for that.

use std::path::{Path, PathBuf};

use rustls::RootCertStore;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use sqlx::mysql::{MySqlConnectOptions, MySqlSslMode};

use super::keys::{UrlKeys, UrlSetting};
use crate::error::{Result, bail, error};

/// MySQL's modes, from the least strict to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TlsMode {
    Disabled,
    Preferred,
    Required,
    VerifyCa,
    VerifyIdentity,
}

#[derive(Clone)]
pub(super) struct TlsConfig {
    mode: TlsMode,
    server_name: Option<String>,
    authority: Option<PemFile>,
    client_certificate: Option<PemFile>,
    client_key: Option<PemFile>,
}

impl TlsConfig {
    /// Reads the files now, so that a bad one is refused even while the server is away.
    pub(super) fn new(keys: &UrlKeys) -> Result<Self> {
        let mode = keys.mode();
        let get = |setting| if mode == TlsMode::Disabled { None } else { keys.get(setting) };
        if get(UrlSetting::ClientCertificate).is_some() != get(UrlSetting::ClientKey).is_some() {
            bail!(Invalid, "`ssl-cert` and `ssl-key` go together");
        }
        let open = |key, setting, check: PemCheck| get(setting).map(|path| PemFile::open(key, path, check)).transpose();
        Ok(Self {
            mode,
            server_name: get(UrlSetting::ServerName).map(String::from),
            authority: open("ssl-ca", UrlSetting::Authority, check_authorities)?,
            client_certificate: open("ssl-cert", UrlSetting::ClientCertificate, check_certificates)?,
            client_key: open("ssl-key", UrlSetting::ClientKey, check_key)?,
        })
    }

    pub(super) fn add_to(&self, options: MySqlConnectOptions) -> MySqlConnectOptions {
        let mut options = options.ssl_mode(match self.mode {
            TlsMode::Disabled => MySqlSslMode::Disabled,
            TlsMode::Preferred => MySqlSslMode::Preferred,
            TlsMode::Required => MySqlSslMode::Required,
            TlsMode::VerifyCa => MySqlSslMode::VerifyCa,
            TlsMode::VerifyIdentity => MySqlSslMode::VerifyIdentity,
        });
        if let Some(name) = &self.server_name {
            options = options.tls_sni_servername(name);
        }
        if let Some(file) = &self.authority {
            options = options.ssl_ca_from_pem(file.latest());
        }
        if let Some(file) = &self.client_certificate {
            options = options.ssl_client_cert_from_pem(file.latest());
        }
        if let Some(file) = &self.client_key {
            options = options.ssl_client_key_from_pem(file.latest());
        }
        options
    }
}

/// Says what is wrong with a file's contents, without repeating any of them.
type PemCheck = fn(&[u8]) -> Result<()>;

#[derive(Clone)]
struct PemFile {
    path: PathBuf,
    check: PemCheck,
    at_start: Vec<u8>,
}

impl PemFile {
    fn open(key: &str, path: &str, check: PemCheck) -> Result<Self> {
        if path.is_empty() {
            bail!(Invalid, "`{key}` is empty");
        }
        if path.contains("-----BEGIN") {
            bail!(Invalid, "`{key}` takes a file's path, not its contents");
        }
        let at_start = read(Path::new(path), check).map_err(|error| error.context(format_args!("`{key}`: {path}")))?;
        Ok(Self { path: path.into(), check, at_start })
    }

    /// A renewed certificate needs no restart, which would lose the writes that wait for it.
    fn latest(&self) -> Vec<u8> {
        // A pipe can be read only once.
        if self.path.is_file()
            && let Ok(contents) = read(&self.path, self.check)
        {
            return contents;
        }
        self.at_start.clone()
    }
}

fn read(path: &Path, check: PemCheck) -> Result<Vec<u8>> {
    let contents = std::fs::read(path).map_err(|cause| error!(Invalid, "{cause}"))?;
    check(&contents)?;
    Ok(contents)
}

fn certificates_in(contents: &[u8]) -> Result<Vec<CertificateDer<'static>>> {
    match CertificateDer::pem_slice_iter(contents).collect::<Result<Vec<_>, _>>() {
        Ok(certificates) if certificates.is_empty() => bail!(Invalid, "it holds no certificate in PEM form"),
        Ok(certificates) => Ok(certificates),
        Err(_) => bail!(Invalid, "it is damaged or cut short"),
    }
}

fn check_certificates(contents: &[u8]) -> Result<()> {
    certificates_in(contents)?;
    Ok(())
}

fn check_authorities(contents: &[u8]) -> Result<()> {
    let mut authorities = RootCertStore::empty();
    for certificate in certificates_in(contents)? {
        authorities.add(certificate).map_err(|_| error!(Invalid, "a certificate in it is damaged"))?;
    }
    Ok(())
}

fn check_key(contents: &[u8]) -> Result<()> {
    if PrivateKeyDer::from_pem_slice(contents).is_err() {
        bail!(Invalid, "it holds no private key in unencrypted PEM form");
    }
    Ok(())
}
